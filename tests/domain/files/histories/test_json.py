import csv
import json

import pytest

from domain.errors import BadValue
from domain.files.histories import json_records
from tests.domain.files.histories.checking import findings, verdicts

# Player stands on 6 and Banker draws; a wrong draw; a wrong winner.
HANDS = [("6S KH", "2C 3D 4S", "B"), ("2S 3H 5D", "4C 2D 9S", "B"), ("KS 7H", "9C KD", "P")]
PROBLEMS = [
    None,
    "Banker had 6 and must stand on Player's 5.",
    "Banker wins 9 to 7, but the row says Player.",
]


def objects(hand, face="rank"):
    return [{"suit": card[1], face: card[0]} for card in hand.split()]


def numbers(hand):
    return [*("A23456789TJQK".index(card[0]) + 1 for card in hand.split()), None][:3]


RECORDS = {
    "strings": lambda p, b, w: {"player_hand": p, "banker_hand": b, "outcome": w},
    "Banker first": lambda p, b, w: {"winner": w, "banker": b.split(), "player": p.split()},
    "ranks as numbers": lambda p, b, w: {"P": numbers(p), "B": numbers(b), "result": w},
    "card objects": lambda p, b, w: {"player": objects(p), "banker": objects(b, "value"), "win": w},
    "nested": lambda p, b, w: {
        "id": "a1",
        "data": {"bankerHand": {"cards": b.split()}, "playerHand": {"cards": p}},
        "result": {"winner": w},
    },
    "a result for each side": lambda p, b, w: {
        "game": {
            "player": {"hand": objects(p), "result": "lose"},
            "banker": {"hand": objects(b), "result": "win"},
            "outcome": w,
        }
    },
    "an object a card": lambda p, b, w: {
        "player": dict(zip(("first", "second", "third"), objects(p), strict=False)),
        "banker": dict(zip(("first", "second", "third"), objects(b), strict=False)),
        "winner": w,
    },
    "listed hands": lambda p, b, w: {
        "hands": [{"side": "Banker", "cards": b.split()}, {"side": "Player", "cards": p.split()}],
        "winner": w,
    },
    "with stakes": lambda p, b, w: {
        "playerCards": p,
        "bankerCards": b,
        "result": w,
        "bets": {"player": 5, "banker": 0},
        "paid": [{"player": "Ann", "result": "banker"}],
    },
    "with stakes beside the cards": lambda p, b, w: {
        "state": {"playerCards": p, "bankerCards": b, "player": 5, "banker": 0, "tie": 0, "win": w}
    },
}
ROUNDS = [RECORDS["nested"](*hand) for hand in HANDS]
GOOD = '{"player": "K 9", "banker": "7 K", "winner": "P"}'


def as_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def problems(*arguments):
    return [found.problem for found in findings(*arguments)]


@pytest.mark.parametrize("shape", RECORDS)
def test_every_shape_of_record_gives_the_same_verdicts(shape):
    records = [RECORDS[shape](*hand) for hand in HANDS]
    assert problems(json.dumps(records)) == problems(as_lines(records)) == PROBLEMS


FILES = {
    "under a key": json.dumps({"player": "Ann", "result": "ok", "rounds": ROUNDS}, indent=2),
    "an array of arrays": json.dumps([[], ROUNDS[:2], ROUNDS[2:]]),
    "in shoes": json.dumps(
        {
            "patrons": [{"player": "Ann"}],
            "shoes": [
                {"wins": {"player": 0, "banker": 2}, "winner": "B", "rounds": ROUNDS[:2]},
                {"burn": ["2D", "5S", "9C", "3D"], "rounds": ROUNDS[2:]},
            ],
        }
    ),
    "by number": json.dumps({"rounds": dict(enumerate(ROUNDS))}),
    "in a long wrapper": json.dumps({"notes": "x" * 300_000, "rounds": ROUNDS}),
    "a shoe a line": as_lines([{"rounds": ROUNDS[:2]}, {"rounds": ROUNDS[2:]}]),
    "one after another": "\n".join(json.dumps(one, indent=1) for one in ROUNDS),
    "a record a line in an array": "[\n" + ",\n".join(map(json.dumps, ROUNDS)) + "\n]",
    "blank lines and CRLF": "\r\n" + as_lines(ROUNDS).replace("\n", "\r\n\r\n"),
    "files joined, each with its mark": as_lines(ROUNDS).replace("\n{", "\n\ufeff{"),
    "no-break spaces": json.dumps(ROUNDS, indent=2).replace(" ", "\xa0"),
    "a comment above": f"// Table 5\n{json.dumps(ROUNDS)}",
    "pasted with its fence": f"```json\n{as_lines(ROUNDS)}```\n",
    "upper case": json.dumps(ROUNDS).upper(),
    "keys spelled two ways": as_lines(ROUNDS).replace("playerHand", "player_hand", 1),
    **{name: json.dumps(ROUNDS).encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be")},
}


@pytest.mark.parametrize("way", FILES)
def test_wherever_the_rounds_are_kept_the_verdicts_are_the_same(way):
    assert problems(FILES[way]) == PROBLEMS


def test_a_deal_may_be_six_slots_or_be_in_dealing_order():
    deals = [["6", "2", "K", "3", None, "4"], [6, 2, 0, 3, 4, None], ["K", "9", "7", "K"]]
    assert verdicts(as_lines({"cards": deal} for deal in deals)) == "ok fault ok"
    assert verdicts('{"cards": ["6", "2", "K", "3", "4"]}') == "ok"


@pytest.mark.parametrize(
    "record",
    [
        {"event": "SHOE_START", "shoe_id": "shoe_1"},
        {"event": "join", "player": "Ann"},
        {"type": "summary", "player": 30, "banker": 41},
        {"event": "burn", "cards": ["3D", "5S", "9C", "2D"]},
        {},
    ],
)
def test_a_record_that_is_not_a_round_is_skipped(record):
    assert problems(f"[{json.dumps(record)}, {GOOD}]") == ["The record is not a round.", None]


@pytest.mark.parametrize(
    ("player", "banker", "problem"),
    [
        ("xx", "yy", "Cannot read 'xx' as cards."),
        ([11, 30], [4, 44], "Cannot read '11,30' as cards."),
        (["9S", "KH"], None, "Banker has no cards; a hand has two or three."),
        (["9S", None], ["4C", "3D"], "A card's face is unknown."),
    ],
)
def test_a_bad_round_is_not_mistaken_for_another_kind_of_record(player, banker, problem):
    record = json.dumps({"player": player, "banker": banker})
    assert problems(f"[{GOOD}, {record}]") == [None, problem]


def test_a_key_that_first_appears_late_is_still_read():
    early = '{"player": "K 9", "banker": "7 K"}\n' * 600
    assert verdicts(early + GOOD.replace('"P"', '"B"')).endswith("ok fault")


def test_totals_alone_are_checked():
    scores = [{"score": {"player": 9, "banker": 7}, "winner": side} for side in "PB"]
    assert verdicts(json.dumps({"winner": "P", "rounds": scores})) == "ok fault"


def test_what_is_ambiguous_is_asked():
    unnamed = '{"hands": {"left": "K 9", "right": "7 K"}, "winner": "P"}'
    with pytest.raises(BadValue, match=r"'hands\.left' or 'hands\.right'"):
        findings(unnamed)
    assert verdicts(unnamed, "player=hands.right") == "fault"
    with pytest.raises(BadValue, match="--column player="):
        findings('{"hands": [["K", "9"], ["7", "K"]], "winner": "P"}')
    with pytest.raises(BadValue, match="--column winner="):
        findings(GOOD.replace("}", ', "winner": "B"}'))


def test_a_finding_says_where_its_record_begins():
    found = findings(f'{{"rounds": [\n  {GOOD},\n\n  {GOOD}, {GOOD}]}}')
    assert [one.where for one in found] == ["line 2", "line 4", "line 4, column 54"]


@pytest.mark.parametrize("damaged", [GOOD[:20], GOOD.replace(":", "", 1), "Restarting"])
def test_a_damaged_line_spoils_no_other(damaged):
    found = findings(f"{GOOD}\n{damaged}\n{GOOD}\n{GOOD}\n")
    assert [one.verdict for one in found] == ["ok", "fault", "ok", "ok"]
    assert "not valid at line 2" in found[1].problem


@pytest.mark.parametrize(("opening", "between"), [("", "\n"), ('{"rounds": [', ",\n")])
def test_a_file_cut_at_any_byte_gives_the_rounds_before_the_cut(opening, between):
    record = '{"hands": {"player": ["K", 9], "banker": "7 K"}, "x": null, "winner": "\\u95f2"}'
    for end in range(1, len(record)):
        text = f"{opening}{record}{between}{record[:end]}"
        assert problems(text) == [None, "The last line is cut off."], text


def test_a_record_that_is_too_long_is_a_fault():
    long = GOOD.replace("}", f', "note": "{"x" * 200_000}"}}')
    assert problems(f"[{long}, {GOOD}]") == [
        "The record is longer than the limit of 200,000 characters.",
        None,
    ]


REFUSED = {
    'line 3, column 1: \'{"player"': f"[\n{GOOD}\n{GOOD}\n]",
    "line 1, column 3: \"'player'": "[{'player': 'K 9', 'banker': '7 K'}]",
    "holds no rounds": "[]",
    "Each must be an object": '[["K 9", "7 K"]]',
    "looks like a round. The first has 'name', 'age'": '[{"name": "Ann", "age": 40}]',
    "cut off before its first whole round": '[{"player": "K 9", "ban',
    "deeper than the limit of 20": "[" * 100_000,
    "More than 1,000 lines are not JSON": f"{GOOD}\n" + "{x}\n" * 1001,
    "too many small or nested objects": '{"a":[' * 9 + "{}," * 15_000 + GOOD + "]}" * 9,
    "nested deeper": '{"a":' * 10_000,
    "limit of 20,000 keys": json.dumps(
        [{f"{n}x{m}": 1 for m in range(1000)} for n in range(21)],
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_json_that_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(BadValue, match=cause):
        findings(REFUSED[cause])


def test_too_many_records_are_refused(monkeypatch):
    monkeypatch.setattr(json_records, "MOST_LINES", 3)
    assert verdicts(f"{GOOD}\n" * 3) == "ok ok ok"
    with pytest.raises(BadValue, match="limit of 3 records"):
        findings(f"{GOOD}\n" * 4)


def test_brackets_in_a_csv_file_do_not_make_it_json():
    assert verdicts("[Table 5]\nplayer,banker\n[K 9],{7 K}\n") == "ok"
    assert verdicts("[K 9 7 K],B\n[K 9 7 K],P\n") == "ok fault"


def outside(reference_data, name):
    return list(csv.DictReader((reference_data / f"{name}.csv").read_text().splitlines()))


def test_live_rounds_pass_as_json(reference_data):
    rounds = [
        {"deal": [card or None for card in row["cards"].split(",")], "winner": row["winner"]}
        for row in outside(reference_data, "live_rounds")
    ]
    assert verdicts(json.dumps({"data": rounds})).split() == ["ok"] * 304


def test_a_peers_shoes_pass_as_json_and_fail_with_the_hands_exchanged(reference_data):
    rows = outside(reference_data, "peer_shoes")[:1500]
    text = json.dumps([rows[:700], rows[700:]])
    assert verdicts(text).split() == ["ok"] * 1500
    exchanged = findings(text, "player=banker_cards", "banker=player_cards")
    decided = [found for found, row in zip(exchanged, rows, strict=True) if row["winner"] != "T"]
    assert {found.verdict for found in decided} == {"fault"}
