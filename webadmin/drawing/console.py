"""The parts of the dealer's console: which of them stand, and with what values."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from domain.game.money import Currency
from domain.model.book import Chair
from domain.views.patrons.identities import Identity
from domain.views.rounds.recent_rounds import RecentRound
from domain.views.rounds.round_view import RoundView
from domain.views.tables.prompt import Step
from domain.views.tables.table_view import TableView
from webadmin.drawing import console_prompt, felt
from webadmin.drawing.canvas import Canvas, Lines
from webadmin.drawing.hands import HANDS, hands
from webadmin.drawing.roads import Roads
from webadmin.live.patches import Sections

TEMPLATES = (
    HANDS,
    *(f"console/{name}.html" for name in ("live", "spots", "pay_sheet", "standing", "keys")),
)
_LATEST_RESULTS = 14


class Scene(NamedTuple):
    """All that a console shows."""

    table: TableView
    recent: list[RecentRound]
    sitters: Mapping[Chair, Identity]
    viewer: str
    currency: Currency
    reader_sees_cut_card: bool
    lately: datetime  # a proposal that was declined before this is no longer news


def console(canvas: Canvas, scene: Scene) -> Sections:
    parts = _Parts(canvas, scene)
    return canvas.whole(
        "screen",
        bar=parts.bar(),
        stage=parts.stage(),
        table_top=parts.table_top(),
        notes=parts.notes(),
        tools=parts.tools(),
        next_step=parts.next_step(),
        dialogs=parts.dialogs(),
    )


class _Parts:
    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self.own, self.shared, self.canvas = canvas.own, canvas.shared, canvas
        self.scene, self.table, self.currency = scene, scene.table, scene.currency
        self.round, self.shoe = scene.table.round, scene.table.shoe
        self.boxes = felt.boxes(scene.table.rules)
        self.results = self.shoe.results if self.shoe else []
        self.is_mine = scene.table.dealer == scene.viewer
        self.is_betting = self.is_mine and scene.table.takes_bets
        self.paying = _round_to_pay(scene)
        self.is_counted = _is_counted(scene.table, self.paying)

    def bar(self) -> Lines:
        table, round_, shoe, recent = self.table, self.round, self.shoe, self.scene.recent
        coming = felt.boxes(table.limits.coming) if table.limits.are_changing else None
        sees_cut_card = self.scene.reader_sees_cut_card or (shoe and shoe.cut_card_out)
        asks_for_cut_card = self.is_mine and round_ is not None and not sees_cut_card
        state = round_ and round_.id, round_ and round_.takes_bets, recent and recent[0].id
        buttons = self.scene.viewer, self.is_mine, asks_for_cut_card, table.supervisor_called
        return [
            self.own("state", *state, shoe and (shoe.number, shoe.batch), table.prompt.place),
            *self.canvas.around(
                "bar",
                shoe is not None and shoe.cut_card_out,
                shoe is not None and shoe.is_finished,
                table.link.state,
                str(table.link.text),
                title=[self.own("title", table.name)],
                facts=[
                    self.own("numbers", shoe and shoe.number, round_ and round_.number),
                    self.shared("cards_left", shoe.cards_left, shoe.start_recorded) if shoe else "",
                ],
                limits=[self.shared("limits_now", self.boxes, coming)],
                buttons=[self.own("bar_buttons", *buttons)],
            ),
        ]

    def stage(self) -> Lines:
        table, round_, shoe = self.table, self.round, self.shoe
        said = console_prompt.prompt(table, self.is_mine, self.is_counted)
        timer = [self.own("countdown", said.closes_at)] if said.closes_at else []
        prompt = self.canvas.around(
            "prompt", said.classes, said.title, said.detail, countdown=timer
        )
        if shoe and shoe.burned and not round_:
            is_turned = table.rules.burn == "turned_card"
            return [*prompt, self.own("burn", shoe.burned, is_turned, shoe.turned_card)]
        due = table.prompt.place if table.prompt.step is Step.CARD else None
        return prompt + hands(self.canvas, round_, due)

    def table_top(self) -> Lines:
        table, round_, step = self.table, self.round, self.table.prompt.step
        is_keying_burn = step is Step.KEY_BURN or (step is Step.BURN and table.manual_entry)
        if self.is_mine and (is_keying_burn or (table.manual_entry and step is Step.CARD)):
            return [self.shared("manual_entry", is_keying_burn, table.prompt.place)]
        if round_ and round_.holds:
            return [self.own("held", round_, self.currency)]
        if not table.settings.keyed:
            return [self.own("unkeyed", Roads(self.results), table.rules.seats, self.scene.sitters)]
        if self.paying:
            piles = felt.piles(self.paying, lost=True), felt.piles(self.paying, lost=False)
            values = self.paying, *piles, table, self.is_counted, self.boxes
            return [self.own("pay_sheet", *values)]
        if round_ and round_.closed_at:
            return self.canvas.roads("roads", Roads(self.results))
        on_felt = felt.Felt(
            round_.bets if round_ else [], table.limits, table.tray, self.scene.sitters
        )
        seats = self.canvas.group(_seats, on_felt, self.boxes, self.currency, table.can_repeat)
        return self.canvas.around("seats", self.is_betting, each=seats)

    def notes(self) -> Lines:
        table, tray, shoe, scene = self.table, self.table.tray, self.shoe, self.scene
        declined = [
            each
            for each in scene.recent
            if each.declined
            and each.declined.author == scene.viewer
            and each.declined.at > scene.lately
        ]
        calls = self.round, table.awaiting_ruling, declined, table.owing
        has_calls = (
            table.awaiting_ruling or declined or table.owing or (self.round and self.round.extras)
        )
        slip = tray.pending_slips[0].number if tray.pending_slips else None
        owed = sum(tray.owed.values()) if tray.owed else None
        on_markers = tray.markers_outstanding if tray.markers else None
        money = owed, on_markers, slip, tray.is_open, tray.is_closed, shoe and shoe.is_finished
        return [
            self._totals(),
            self.shared("message"),
            self.own("last_results", self.results[-_LATEST_RESULTS:]),
            self.own("calls", *calls) if has_calls else "",
            self.own("money_buttons", *money, self.is_mine, self.currency),
        ]

    def _totals(self) -> str:
        round_ = self.paying or self.round
        if round_ is None:
            return self.shared("totals")
        is_corrected = bool(round_.adjustments or round_.debts)
        moves = staked = None
        if round_.seats:
            moves = sum(seat.take for seat in round_.seats), sum(seat.pay for seat in round_.seats)
        elif round_.bets:
            staked = tuple(felt.staked(self.boxes, round_).values())
        earlier = None if self.round and round_.id == self.round.id else round_.number
        terminals = round_.terminals if round_.terminal_bets else None
        return self.own("totals", self.currency, earlier, is_corrected, moves, staked, terminals)

    def tools(self) -> Lines:
        if not self.table.settings.keyed:
            return [self.shared("calculator")]
        values = self.boxes, self.currency, self.is_betting, self.table.can_repeat
        return [self.shared("betting_tools", *values)]

    def next_step(self) -> Lines:
        buttons = console_prompt.next_steps(self.table, self.is_mine)
        return [self.shared("step", button) for button in buttons]

    def dialogs(self) -> Lines:
        table, round_, shoe, recent = self.table, self.round, self.shoe, self.scene.recent
        batch = shoe and shoe.batch
        menu = (
            *(self.is_mine, bool(batch), bool(recent)),
            *(round_ is not None, round_ is not None and not round_.closed_at),
            *(table.manual_entry, self.scene.reader_sees_cut_card, shoe and shoe.cut_card_out),
        )
        return [
            *self.canvas.around("menu", *menu, title=[self.own("menu_title", table.name, batch)]),
            *self.canvas.group(_recent, recent, shoe and shoe.number, self.currency),
            self.shared("key_help", self.boxes, table.settings.keyed),
        ]


def _recent(
    canvas: Canvas, recent: list[RecentRound], this_shoe: int | None, currency: Currency
) -> Lines:
    rounds = [
        canvas.own("recent_round", each, this_shoe, currency, key=each.id.int)
        for each in recent
        if each.can_be_corrected
    ]
    return canvas.around("recent", bool(rounds), rounds=rounds)


def _seats(
    canvas: Canvas, on_felt: felt.Felt, boxes: felt.Boxes, currency: Currency, can_repeat: bool
) -> Lines:
    lines: Lines = []
    for seat in on_felt.seats(boxes.rules.seats):
        lines += canvas.group(_seat, seat, boxes, currency, can_repeat, key=seat.number)
    return lines


def _seat(
    canvas: Canvas, seat: felt.Seat, boxes: felt.Boxes, currency: Currency, can_repeat: bool
) -> Lines:
    where, others = (seat.name, seat.number), seat.entered_by
    money = seat.staked if seat.bets else None, seat.owed, seat.on_markers, seat.kept_minimum
    return canvas.around(
        "seat",
        *where,
        can_repeat,
        total=[canvas.shared("seat_total", *money, currency)],
        # Names are not shared, since an erased one has to be forgotten.
        people=[
            canvas.own("seat_people", seat.sitters, seat.rolling, others)
            if seat.sitters or others
            else canvas.shared("seat_people", (), (), ())
        ],
        spots=[canvas.shared("spot", *spot, *where, currency) for spot in seat.spots(boxes)],
    )


def _round_to_pay(scene: Scene) -> RoundView | None:
    """Whose pay sheet stands. It is an earlier one if the shoe went on before the dealer did."""
    round_ = scene.table.round
    if round_ and round_.holds:
        return None
    if round_ and round_.closed_at and (round_.bets or round_.adjustments):
        return round_
    return next((each.interrupted for each in scene.recent if each.interrupted), None)


def _is_counted(table: TableView, round_: RoundView | None) -> bool:
    """Whether a count has covered its chips, perhaps on another day and with another dealer."""
    if not (round_ and round_.closed_at and table.tray.since):
        return False
    return round_.closed_at < table.tray.since and not (round_.adjustments or round_.debts)
