from domain.application.rounds.rulings import *
