from domain.application.rounds.betting import *
