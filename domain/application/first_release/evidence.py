from domain.application.audit.evidence import *
