from domain.application.readings.intake import *

vouch = record_heartbeats
