from domain.application.audit.checkpoints import *
