"""How the bets on offer are laid out at each seat of the console, and named on the display."""

from dataclasses import dataclass
from decimal import Decimal

from domain.game.bets import KINDS, WIN
from domain.game.drawing import Side
from domain.game.rules import Rules

_MOST_ROWS = 7  # of touch targets, on a screen 800 pixels high

# Kind -> its name on a small spot, its key, whose colour it has, and its name in Chinese.
_SIGNS = {
    "player": ("Player", "P", "player", "閒"),
    "banker": ("Banker", "B", "banker", "莊"),
    "banker_no_commission": ("No comm.", "N", "banker", "免佣莊"),
    "banker_ez": ("Banker EZ", "E", "banker", "EZ 莊"),
    "player_pair": ("P pair", "Shift+P", "player", "閒對"),
    "banker_pair": ("B pair", "Shift+B", "banker", "莊對"),
    "tie": ("Tie", "T", "tie", "和"),
    "lucky_six": ("Lucky 6", "L", "", "幸運六"),
    "panda_eight": ("Panda 8", "I", "", "熊貓八"),
    "dragon_seven": ("Dragon 7", "G", "", "龍七"),
    "lucky_seven": ("Lucky 7", "Shift+L", "", "幸運七"),
    "small_six": ("Small 6", "Z", "", "小六"),
    "big_six": ("Big 6", "Shift+Z", "", "大六"),
    "either_pair": ("Either pair", "Y", "", "任意對子"),
    "perfect_pair": ("Perfect pair", "Shift+Y", "", "完美對子"),
    "small": ("Small", "K", "", "小"),
    "big": ("Big", "Shift+K", "", "大"),
    "dragon_bonus_player": ("P bonus", "V", "player", "閒龍寶"),
    "dragon_bonus_banker": ("B bonus", "Shift+V", "banker", "莊龍寶"),
}
_ODDS_WORDS = {"less": "抽水", "a 6 pays": "六點", "up to": "最高", "or": "或"}


@dataclass(frozen=True, slots=True)
class Box:
    """One kind of bet, as it is printed at every seat."""

    kind: str
    label: str
    short: str
    key: str
    colour: str
    chinese: str
    odds: str
    per_row: int
    minimum: Decimal
    maximum: Decimal

    @property
    def backs(self) -> Side | None:
        return KINDS[self.kind].backs

    @property
    def odds_in_chinese(self) -> str:
        odds = self.odds
        for english, chinese in _ODDS_WORDS.items():
            odds = odds.replace(english, chinese)
        return odds


def boxes(rules: Rules) -> tuple[Box, ...]:
    """Every bet is always in view: the more kinds there are, the more of them share a row."""
    offered = [kind for kind in _SIGNS if kind in rules.bets]
    main = [kind for kind in offered if KINDS[kind].backs]
    side = [kind for kind in offered if kind not in main]
    if len(main) + (len(side) + 1) // 2 > _MOST_ROWS:
        order = main + sorted(side, key=lambda kind: kind != "tie")
        left_over = (len(order) - 2) % 3
        per_row = dict.fromkeys(order, 3) | dict.fromkeys(order[:2], 2)
        per_row |= dict.fromkeys(order[len(order) - left_over :], left_over)
    else:
        odd_one = ["tie" if "tie" in side else side[-1]] if len(side) % 2 else []
        per_row = dict.fromkeys(main + odd_one, 1) | {k: 2 for k in side if k not in odd_one}
    return tuple(_box(rules, kind, count) for kind, count in per_row.items())


def _box(rules: Rules, kind: str, per_row: int) -> Box:
    limits = rules.bets[kind].minimum, rules.bets[kind].maximum
    return Box(kind, KINDS[kind].label, *_SIGNS[kind], _odds(rules, kind), per_row, *limits)


def _odds(rules: Rules, kind: str) -> str:
    lines = rules.bets[kind].odds
    if KINDS[kind].commissioned and rules.commission_percent:
        return f"{_figure(lines[WIN])}:1 less {_figure(rules.commission_percent)}%"
    if "six" in lines:
        return f"{_figure(lines[WIN])}:1; a 6 pays {_figure(lines['six'])}:1"
    if len(lines) > 2:
        return f"up to {_figure(max(lines.values()))}:1"
    return " or ".join(f"{_figure(odds)}:1" for odds in lines.values())


def _figure(number: Decimal) -> str:
    return f"{number.normalize():f}"
