from domain.application.reports.days import *
