from domain.application.audit.integrity import *
