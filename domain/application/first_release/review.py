from domain.application.rounds.review import *
