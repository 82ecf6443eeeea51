from domain.application.rounds.exports import *
