import json
from pathlib import Path

from tests.webadmin.api.clients import PREFIX

MANUAL = Path(__file__).parents[3] / "docs" / "api.md"


def part_of(reply, shown):
    """As much of a reply as the manual shows."""
    if isinstance(shown, dict):
        return {name: part_of(reply[name], value) for name, value in shown.items()}
    if isinstance(shown, list):
        return [part_of(*pair) for pair in zip(reply, shown, strict=True)]
    return reply


def test_the_worked_example_works(make_pit, api_of):
    pit = make_pit(dealer=False)
    dealer, replies = api_of(pit).dealer, []
    example = MANUAL.read_text(encoding="utf-8").split("```text\n")[1].split("```")[0]
    for line in example.splitlines():
        line = line.replace("{round}", pit.view.round.id if pit.view.round else "")
        match line.split(" ", 3):
            case ["#", "The", "shoe", deals]:
                pit.deal(deals.removeprefix("deals "))
            case [">", method, url, *body]:
                replies.append(dealer.send(method, url.removeprefix(PREFIX), data="".join(body)))
            case ["<", status, *rest]:
                shown = json.loads(" ".join(rest))
                assert replies[-1].status_code == int(status), line
                assert part_of(replies[-1].json, shown) == shown
    assert len(replies) == example.count("\n< ") > 0
