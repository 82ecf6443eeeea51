"""Verifying an evidence pack, with nothing but the file and perhaps a public key."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from domain.audit.keys import signature_fault
from domain.audit.pack import FORMAT, Contents, Pack, PackedEvent, read_pack
from domain.audit.retrial import retry
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.store.chain import Fault

_MOST_FAULTS = 50


@dataclass(frozen=True, slots=True)
class PackFinding:
    faults: list[Fault]
    public_key: str
    title: str | None = None
    installation: str | None = None
    simulated: bool | None = None
    made_at: str | None = None
    events: int = 0
    rounds: int = 0


def verify_pack(path: Path, trusted_key: str | None) -> PackFinding:
    """The events are checked even under a bad signature, so as to say which was altered."""
    pack = read_pack(path)
    sealing = [fault] if (fault := _seal_fault(pack, trusted_key)) else []
    contents = pack.contents()
    if contents is None or not contents.events:
        malformed = Fault(None, f"The pack's events are missing, or not in the format {FORMAT}.")
        return PackFinding([*sealing, malformed], pack.public_key)
    rounds, faults = 0, list(_link_faults(contents.events))
    if not faults:
        rounds, faults = _retry_all(contents)
    manifest = contents.manifest
    return PackFinding(
        faults[:_MOST_FAULTS] + sealing,
        pack.public_key,
        manifest.title,
        manifest.installation,
        manifest.simulated,
        manifest.made_at,
        len(contents.events),
        rounds,
    )


def frame_in(state: str) -> str:
    try:
        return str(json.loads(state)["source"]["frame"])
    except (LookupError, RecursionError, TypeError, ValueError):
        return ""


def _seal_fault(pack: Pack, trusted_key: str | None) -> Fault | None:
    if not pack.signature:
        return Fault(
            None,
            "The pack's signature is missing or altered. Saving it again from a browser or an "
            "editor can do that too: use the file as it was downloaded.",
        )
    if pack.trailing:
        return Fault(None, "Something was added to the pack after its signature.")
    return signature_fault("The pack", pack.signed, pack.signature, pack.public_key, trusted_key)


def _link_faults(events: list[PackedEvent]) -> Iterator[Fault]:
    for before, event in zip([None, *events], events, strict=False):
        if not event.is_linked:
            yield Fault(event.position, "Its hash does not match its contents.")
        elif event.frame != frame_in(event.state):
            yield Fault(event.position, "Its raw frame is not the one that was stored.")
        elif before and before.position >= event.position:
            yield Fault(event.position, "It is repeated, or out of order.")
        elif before and before.position + 1 == event.position and before.hash != event.previous:
            yield Fault(before.position, "Its hash is not the one that the next event follows.")


def _retry_all(contents: Contents) -> tuple[int, list[Fault]]:
    histories: dict[str, list[PackedEvent]] = {identity: [] for identity in contents.versions}
    for event in contents.events:
        histories.setdefault(event.aggregate, []).append(event)
    rounds, faults = 0, []
    for identity, events in histories.items():
        retrial = retry(event.stored for event in events)
        aggregate, listed = retrial.aggregate, contents.versions.get(identity, 0)
        rounds += isinstance(aggregate, Round) and not aggregate.is_blank
        if retrial.fault:
            faults.append(retrial.fault)
        elif len(events) != listed:
            problem = f"The pack holds {len(events)} events of {identity!r}, and lists {listed!r}."
            faults.append(Fault(None, problem))
        elif isinstance(aggregate, Shoe):
            faults += _missing_rounds(aggregate, histories)[:1]
    return rounds, sorted(faults, key=lambda fault: (fault.position is None, fault.position))


def _missing_rounds(shoe: Shoe, histories: dict[str, list[PackedEvent]]) -> list[Fault]:
    # A forged count of rounds must not make this run for ever.
    last = min(shoe.rounds, len(histories)) if type(shoe.rounds) is int else 0
    return [
        Fault(None, f"Round {number} of the shoe is missing from the pack.")
        for number in range(1, last + 1)
        if Round.id_of(str(shoe.table), shoe.number, number).hex not in histories
    ]
