from domain.application.staff.sessions import *
