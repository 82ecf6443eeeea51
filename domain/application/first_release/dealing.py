from domain.application.rounds.dealing import *
