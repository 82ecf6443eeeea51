import pytest

from domain.game.drawing import Place
from domain.model.readings import Drawn
from tests.pit import SUPERVISOR, faces
from tests.webadmin.api.clients import cause, credentials

WRONG_SEAT = {
    "action": "correct_bets",
    "stakes": [
        {"seat": "3", "kind": "banker", "stake": "0"},
        {"seat": "5", "kind": "banker", "stake": "100"},
    ],
}


@pytest.fixture
def paid(pit):
    """The ruling URL of a round in which seat 3 won 95."""
    return f"/rounds/{pit.play('K 9 7 K', (3, 'banker', 100)).id}/ruling"


def submission(api, url, draft):
    return draft | {"reason": "Seen on video", "revision": api.dealer.get(url)["revision"]}


def test_an_unread_card_is_previewed_then_keyed_in_at_the_dealers_screen(api, pit, round_url):
    pit.give_password(SUPERVISOR)
    pit.bet(3, "banker", 100)
    pit.say(*map(Drawn, Place, faces("K ? 7 K")))
    pit.announce("K 9 7 K")
    url, draft = f"{round_url}/ruling", {"action": "key_in", "cards": {"B1": "9H"}}
    assert {"key_in", "void"} <= {option["action"] for option in api.dealer.get(url)["options"]}

    preview = api.supervisor.post(f"{url}/preview", draft)
    assert preview["cards"] == {"P1": "KS", "B1": "9H", "P2": "7S", "B2": "KS"}
    assert (preview["seats"][0]["due"], preview["needs_two_people"]) == ("95.00", True)
    assert api.dealer.get(round_url)["status"] == "held"

    done = api.dealer.post(url, submission(api, url, draft) | {"approver": credentials(SUPERVISOR)})
    assert (done["carried_out"], done["round"]["bets"][0]["net"]) == (True, "95.00")


def test_a_correction_waits_for_a_second_person(api, paid):
    waiting = api.supervisor.post(paid, submission(api, paid, WRONG_SEAT))
    assert (waiting["carried_out"], waiting["round"]["bets"][0]["seat"]) == (False, "3")
    assert [each["stake"] for each in waiting["round"]["proposal"]["stakes"]] == ["0.00", "100.00"]
    seen = {"revision": waiting["round"]["revision"]}
    api.supervisor.post(f"{paid}/agree", seen, 403)
    corrected = api.manager.post(f"{paid}/agree", seen)
    dues = {each["seat"]: each["due"] for each in corrected["adjustments"]}
    assert dues == {"3": "-95.00", "5": "95.00"}


def test_of_two_supervisors_the_second_is_told(api, pit, paid):
    pit.give_password(SUPERVISOR)
    waiting = api.dealer.post(paid, submission(api, paid, {"action": "void"}))
    seen = {"revision": waiting["round"]["revision"]}
    voided = api.dealer.post(f"{paid}/agree", seen | {"approver": credentials(SUPERVISOR)})
    assert voided["status"] == "void"
    assert cause(api.manager.post(f"{paid}/agree", seen, 409)) == ("overtaken", None)


def test_a_declined_proposal_moves_no_money(api, paid):
    waiting = api.dealer.post(paid, submission(api, paid, {"action": "void"}))
    objection = {"revision": waiting["round"]["revision"], "reason": "The hand was good"}
    state = api.supervisor.post(f"{paid}/decline", objection)
    assert (state["proposal"], state["bets"][0]["net"]) == (None, "95.00")


def test_a_bad_value_inside_a_ruling_is_named_by_its_path(api, paid):
    spot = {"seat": "3", "kind": "banker", "stake": "5"}
    for field, values in {
        "stakes.1.stake": {"stakes": [spot, spot | {"stake": "-1"}]},
        "stakes": {"stakes": [spot, spot]},
        "cards.P1": {"cards": {"P1": "1S"}},
        "cards.P4": {"cards": {"P4": "AS"}},
        "burn_rest": {"burn_rest": "no"},
        "action": {"action": "pay_everyone"},
    }.items():
        refused = api.dealer.post(f"{paid}/preview", WRONG_SEAT | values, 422)
        assert cause(refused) == ("bad_value", field)
