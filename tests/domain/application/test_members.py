"""Imported members, exclusions, and what erasure leaves."""

import io
from datetime import date

import pytest

from domain.application import alerts, patrons
from domain.application.contexts import CallSupervisor
from domain.application.patrons import importing, members, queries, remarks
from domain.application.patrons.importing import import_members
from domain.application.rounds import betting, dealing
from domain.errors import BadValue, UnknownMember, WrongMoment
from domain.model.book import Chair, Spot
from domain.model.patron import MemberStatus
from domain.views.patrons.identities import MOST_FOUND
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, DEALER, SUPERVISOR

LIST = """number,name,status,reason,until
00123,Ada Wong,,,
88002,Bo Lam,watch,,
88003,Quennell Ho,excluded,Asked for it himself,2026-03-02
"""


def load(pit, text=LIST, dry_run=False):
    return import_members(pit.casino, ADMIN, io.BytesIO(text.encode()), None, dry_run)


def found(pit, search="", status=None):
    return queries.search(pit.casino, SUPERVISOR, search, status)


def exclude(pit, patron):
    members.set_status(pit.casino, SUPERVISOR, patron, MemberStatus.EXCLUDED, "Threats")


def refused():
    return pytest.raises(CallSupervisor, match=r"^Call the supervisor\.$")


def test_an_imported_member_enters_the_log_only_when_something_happens_to_them(
    make_pit, database_url
):
    pit = make_pit(database_url=database_url)
    many = "number,name\n" + "".join(f"{n:05},Member {n}\n" for n in range(600))
    assert (load(pit, many, dry_run=True).added, found(pit)) == (600, [])
    assert (load(pit, many).added, load(pit, many).unchanged) == (600, 600)
    assert [(e["added"], e["updated"]) for e in pit.events("Note.MembersImported")] == [(600, 0)]
    assert pit.events("Patron.Arrived") == []
    assert [found(pit, f"{n:05}")[0].who.name for n in (0, 599)] == ["Member 0", "Member 599"]
    (listed,) = found(pit, "00123")
    assert Desk(pit).seat(1, ";00123?") == listed.who.id
    stranger = Desk(pit).seat(2)
    assert (
        patrons.identify(pit.casino, DEALER, stranger, "00124", "") == found(pit, "00124")[0].who.id
    )


def test_one_bad_row_imports_nothing(pit):
    with pytest.raises(BadValue, match="Line 5"):
        load(pit, LIST + "88004,Di,banned,,\n")
    assert found(pit) == []


def test_a_flood_of_statuses_waits_until_nobody_is_dealing(pit, monkeypatch):
    monkeypatch.setattr(importing, "MOST_STATUS_CHANGES", 1)
    with pytest.raises(BadValue, match="changes the status of 2 members"):
        load(pit)
    dealing.sign_out(pit.casino, DEALER, "T1")
    assert load(pit).added == 3


def test_only_a_status_that_is_written_lifts_an_exclusion(pit):
    load(pit)
    for text in (
        "number,name\n88003,Q Ho\n",
        "number,status\n88003,\n",
        "number,status\n88003,excluded",
    ):
        assert load(pit, text).notes == []
        (barred,) = found(pit, status=MemberStatus.EXCLUDED)
        assert (barred.who.name, barred.until) == ("Q Ho", date(2026, 3, 2))
    lifting = load(pit, "number,status\n88003,active\n123,\n")
    assert lifting.notes[0] == "The file lifts 1 exclusion: 88003."
    assert lifting.notes[1].endswith("may have dropped: 123.")
    Desk(pit).seat(1, "88003")


def test_an_excluded_member_gets_no_seat_until_their_last_day_is_over(pit):
    load(pit)
    desk = Desk(pit)
    for seat in (1, 1, 2):
        with refused():
            desk.seat(seat, "88003")
    (alert,) = pit.alerts
    assert alert.text.endswith("is excluded, and was refused at seat 1.")
    assert pit.events("Visit.SatDown") == []
    alerts.close(pit.casino, SUPERVISOR, alert.id, "Shown out")
    pit.wait(24 * 3600)
    with refused():
        desk.seat(1, "88003")
    assert len(desk.alerts("excluded_member")) == 1
    pit.wait(24 * 3600)
    desk.seat(1, "88003")


def test_a_member_who_is_excluded_while_seated_can_only_take_bets_down(pit):
    desk = Desk(pit).open()
    member = desk.seat(1, "88001")
    pit.play(BANKER_WINS, (1, "banker", 100))
    pit.next_round()
    pit.bet(1, "player", 200)
    exclude(pit, member)
    assert desk.alerts("excluded_member")[0].endswith("is excluded, and is in seat 1.")
    betting.change(pit.casino, pit.ticket(), Spot("1", "player", 1), desk.minor(100))
    for attempt in (
        lambda: pit.bet(1, "player", 100),
        lambda: betting.undo(pit.casino, pit.ticket()),
        lambda: betting.repeat(pit.casino, pit.ticket()),
        lambda: desk.buy_in(1, 500),
        lambda: patrons.identify(pit.casino, DEALER, member, "99999", ""),
    ):
        with refused():
            attempt()
    betting.change(pit.casino, pit.ticket(), Spot("1", "player", 1), 0)
    pit.bet(2, "player", 100)
    assert [bet.seat for bet in pit.view.round.bets] == ["2"]
    assert len(desk.alerts("excluded_member")) == 1
    desk.leave(1)


def test_a_stranger_who_proves_to_be_excluded_bets_no_more(pit):
    load(pit)
    stranger = Desk(pit).seat(1)
    pit.next_round()
    with refused():
        patrons.identify(pit.casino, DEALER, stranger, "88003", "")
    assert [alert.kind for alert in pit.alerts] == ["excluded_member"]
    with refused():
        pit.bet(1, "banker", 100)
    patrons.separate(pit.casino, SUPERVISOR, stranger)
    pit.bet(1, "banker", 100)


def test_no_edit_takes_an_excluded_members_number_away(pit):
    load(pit)
    barred, other = (found(pit, number)[0].who.id for number in ("88003", "00123"))
    for number, confirmation in (("99999", None), ("00123", other)):
        with pytest.raises(WrongMoment, match=r"keeps their number|Lift it first"):
            patrons.identify(pit.casino, SUPERVISOR, barred, number, "", confirmation)


def test_a_member_on_watch_is_seated_and_the_pit_is_told(pit):
    load(pit)
    Desk(pit).seat(1, "00123")
    member = Desk(pit).seat(2, "88002")
    assert [a.text for a in pit.alerts] == [f"Patron {member[:6]} is on watch, and is in seat 2."]


def test_a_new_number_is_confirmed_if_the_caller_asks_for_that(pit):
    seat = (pit.casino, DEALER, "T1", Chair("1"))
    with pytest.raises(UnknownMember) as asked:
        patrons.seat(*seat, "88030", "", "")
    with pytest.raises(UnknownMember):
        patrons.seat(*seat, "88031", "", asked.value.confirmation)
    assert found(pit) == []
    patrons.seat(*seat, "88030", "", asked.value.confirmation)
    with pytest.raises(UnknownMember):
        patrons.identify(pit.casino, DEALER, Desk(pit).seat(2), "88031", "", "")


def test_erasure_takes_all_but_an_excluded_members_number(pit):
    load(pit)
    stranger = Desk(pit).seat(1)
    remarks.describe(pit.casino, SUPERVISOR, stranger, "Vermilion cap")
    assert [each.who.id for each in found(pit, "VERMILION")] == [stranger]
    remarks.add_note(pit.casino, SUPERVISOR, stranger, "Drinks oolong")
    member = patrons.identify(pit.casino, SUPERVISOR, stranger, "88003", "")
    assert queries.standing_of(pit.casino, ADMIN, member).notes[0].text == "Drinks oolong"
    assert patrons.erase(pit.casino, ADMIN, member) is True
    stored = b"".join(path.read_bytes() for path in pit.folder.glob("sabot.db*"))
    words = (b"Quennell", b"Vermilion", b"oolong", b"himself", b"Ada Wong")
    assert [word for word in words if word in stored] == [b"Ada Wong"]
    with refused():
        Desk(pit).seat(2, "88003")
    members.set_status(pit.casino, SUPERVISOR, member, MemberStatus.ACTIVE)
    assert found(pit, "88003") == []


def test_an_import_names_the_members_whose_end_date_has_passed(pit):
    done = load(pit, "number,status,until\n7,excluded,2026-02-28\n8,excluded,2026-03-01\n")
    assert done.notes == ["These members' end dates have passed, so they are active: 7."]


def test_anonymous_patrons_do_not_crowd_members_off_the_cages_list(pit):
    load(pit)
    for _ in range(MOST_FOUND):
        patrons.seat(pit.casino, DEALER, pit.table, Chair("1"))
        patrons.leave(pit.casino, DEALER, pit.table, Chair("1"))
    listed = queries.member_list(pit.casino, ADMIN, "")
    assert [who.member_number for who, _standing in listed] == ["00123", "88002", "88003"]


def test_the_cages_search_does_not_give_away_a_description(pit):
    load(pit)
    (ada,) = found(pit, "Ada")
    remarks.describe(pit.casino, SUPERVISOR, ada.who.id, "Red scarf")
    assert [each.who for each in found(pit, "scarf")] == [ada.who]
    assert queries.member_list(pit.casino, ADMIN, "scarf") == []
