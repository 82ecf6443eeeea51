from domain.application.patrons.seats import *
