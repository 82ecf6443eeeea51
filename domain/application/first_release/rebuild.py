from domain.application.audit.rebuild import *
