from domain.application.money.buy_ins import *
from domain.application.money.commission import *
from domain.application.money.counts import *
from domain.application.money.slips import *
