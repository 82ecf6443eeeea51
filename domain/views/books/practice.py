"""The house's practice, with what follows from its installation filled in."""

from domain.game.magnitudes import magnitude_of
from domain.model.procedures import Practice, Procedures
from domain.store.aggregate_cache import AggregateCache
from domain.store.installation import Installation

_USUAL_NOTES = (100, 50, 20, 10, 5, 1)
_TENTHS_LOGGED = 3  # by default, cash is logged from 3/10 of the sum that has to be reported


def practice_of(cache: AggregateCache) -> Practice:
    procedures = cache.find(Procedures, Procedures.ID)
    return procedures.practice if procedures else Practice()


def banknotes(practice: Practice, installation: Installation) -> list[int]:
    unit = magnitude_of(installation.currency.code) * 10**installation.currency.digits
    return list(practice.notes) or [note * unit for note in _USUAL_NOTES]


def box_threshold(practice: Practice, installation: Installation) -> int:
    own = practice.box_variance_threshold
    return installation.variance_threshold if own is None else own


def logging_threshold(practice: Practice, installation: Installation) -> int:
    own = practice.cash_log_threshold
    return installation.cash_threshold * _TENTHS_LOGGED // 10 if own is None else own
