"""What a ruling's preview and a round's page say of chips, marks and stray cards."""

import pytest

from domain.application.money import debts
from domain.application.rounds import dealing, review, rulings
from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model import readings
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS
from tests.pit import AUDITOR, DEALER, SUPERVISOR, faces, hand
from tests.webadmin.visitor import text_of


@pytest.fixture
def marked(make_pit):
    return make_pit(rules=MARKED)


def preview(site, pit, action, cards=""):
    codes = {place: card.code for place, card in hand(cards).items()}
    url = f"/rounds/{pit.view.round.id}/ruling/preview"
    return text_of(site(SUPERVISOR).call(url, action=action, cards=codes))


def test_a_held_banker_win_is_paid_in_full_and_marked_wherever_it_is_shown(marked, site_of):
    site, round_id = site_of(marked), marked.next_round()
    marked.bet(1, "banker", 100)
    marked.draw(BANKER_WINS)
    marked.say(readings.ShoeResult(Winner.PLAYER))
    assert "Pay 100, mark 5" in preview(site, marked, "confirm")
    reply = site(SUPERVISOR).call(f"/api/v1/rounds/{round_id}/ruling/preview", action="confirm")
    (seat,) = reply.json["seats"]
    assert (seat["after"], seat["marked"], seat["due"]) == ("95.00", "5.00", "100.00")

    marked.rule("confirm")
    page = site(AUDITOR).read(f"/rounds/{round_id}")
    assert "Pay 100.00, mark 5.00" in page
    assert "95.00 won after 5.00 commission" in page
    assert "pay 100 , mark 5" in site(DEALER).read(f"/rounds/{round_id}/ruling/dialog?settle-up")


def test_a_correction_says_that_the_mark_stays(marked, site_of):
    site, paid = site_of(marked), marked.play(BANKER_WINS, (1, "banker", 100))
    shown = preview(site, marked, "correct_cards", PLAYER_WINS)
    assert "Collect 195 The 5 of marked commission stays as it is." in shown
    marked.rule("correct_cards", PLAYER_WINS)
    assert "Mark of 5 stays" in site(DEALER).read("/tables/T1/console")
    assert "marked: 5.00 at seat 1. The correction" in site(AUDITOR).read(f"/rounds/{paid.id}")


def test_a_win_that_only_a_correction_gave_is_not_said_to_be_marked(marked, site_of):
    lost = marked.play(PLAYER_WINS, (1, "banker", 100))
    marked.rule("correct_cards", BANKER_WINS)
    page = site_of(marked)(AUDITOR).read(f"/rounds/{lost.id}")
    assert "less 5% commission (5.00) = 95.00" in page
    assert "Pay 195.00" in page
    assert "was marked" not in page


@pytest.mark.parametrize(
    ("extras", "action", "words"),
    [
        ("8H", "carry_extra", "The extra card is carried to the next round"),
        ("8H", "burn_extra", "The extra card is burned"),
        ("8H 2C", "burn_extra", "The 2 extra cards are burned"),
    ],
)
def test_the_preview_says_what_becomes_of_extra_cards(make_pit, site_of, extras, action, words):
    pit = make_pit("beetek")
    pit.play(f"{BANKER_WINS} {extras}", (1, "banker", 100))
    shown = preview(site_of(pit), pit, action)
    assert shown.startswith(words)
    assert "no money moves" in shown
    assert "8" not in shown  # its face is concealed


def test_the_preview_names_an_undue_card_that_is_to_be_discarded(pit, site):
    pit.next_round()
    pit.draw(BANKER_WINS)
    pit.say(readings.Drawn(Place.P3, *faces("5D")))
    assert preview(site, pit, "treat_as_extra").endswith("Discard, to be dealt in no hand: 5")


@pytest.mark.parametrize(
    ("action", "betting", "drawing"),
    [
        ("carry_extra", "will be Player's first", "use it, and draw none"),
        ("burn_extra", "withdraw it at the shoe", "withdraw it at the shoe"),
    ],
)
def test_the_prompt_tells_what_a_ruling_needs_done_at_the_shoe(pit, action, betting, drawing):
    pit.play(BANKER_WINS)
    pit.say(readings.ExtraDrawn(None))
    pit.rule(action)
    round_id = pit.next_round()
    assert betting in pit.view.prompt.reason
    dealing.close_betting(pit.casino, DEALER, round_id)
    assert drawing in pit.view.prompt.reason
    pit.say(readings.ExtraWithdrawn(None))
    assert pit.view.prompt.reason == "First card"


def test_a_later_note_does_not_ask_for_a_correction_to_be_paid_again(pit, site):
    paid = pit.play(BANKER_WINS, (1, "banker", 100))
    pit.rule("correct_cards", PLAYER_WINS)
    assert "Corrected: collect 195" in site(DEALER).read("/tables/T1/console")
    debts.settle(pit.casino, DEALER, paid.id, [1])
    pit.next_round()
    pit.wait()
    review.add_note(pit.casino, SUPERVISOR, paid.id, "Seen on the video")
    assert ": settle up" not in site(DEALER).read("/tables/T1/console")


def test_a_proposal_that_its_author_drops_is_withdrawn_and_not_declined(pit, site):
    paid = pit.play(BANKER_WINS, (1, "banker", 100))
    proposed = pit.rule("void", approver=None)
    rulings.decline(pit.casino, DEALER, paid.id, proposed.revision, "My mistake")
    assert "Withdrawn: My mistake" in site(SUPERVISOR).read("/alerts")
