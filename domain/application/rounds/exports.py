"""Taking rounds and bets out of the installation."""

from collections.abc import Callable, Generator, Iterator, Mapping
from tempfile import TemporaryFile

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.use_cases import needs
from domain.files.round_exports import Export
from domain.views.directory import bet_labels
from domain.views.rounds.copied_rounds import Pace, copy_rounds
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.search import ids_of_person


@needs(Permission.AUDIT)
def export_chunks(
    casino: Casino,
    actor: Actor,
    export: Export,
    filters: Mapping[str, str | None],
    paced: Callable[[Iterator[RoundRecord]], Iterator[RoundRecord]] = iter,
    paced_pages: Pace = iter,
) -> Generator[bytes, None, None]:
    """The file, from one unchanging state of the store. Any refusal comes before its first byte.

    Close the generator if it is not read to the end: it holds a connection or a file.
    `paced` may pause between the rounds that are written, and `paced_pages` while they are read.
    """

    def chunks() -> Generator[bytes, None, None]:
        with TemporaryFile(prefix="sabot-") as copy:
            with casino.query(actor, Permission.AUDIT) as sql:
                wanted = parse_filter(
                    filters, casino.currency, casino.installation.timezone, bet_labels(sql)
                )
                yield b""
                patrons = ids_of_person(sql, wanted.patron) if wanted.patron else set()
                records = copy_rounds(sql, wanted, copy, paced_pages)
            yield from export.chunks(paced(records), wanted, casino.currency, patrons)

    started = chunks()
    next(started)
    return started
