"""Exports and checks over HTTP: the pages and the API."""

import csv
import io
import json
from html import unescape

import pytest

from domain.application.staff import add_token
from tests.pit import ADMIN, AUDITOR, DEALER
from tests.webadmin.visitor import text_of

GOOD, BAD = "K 9,7 K\n", "2 3 5,4 2 9\n"


def upload(visitor, content, **fields):
    return visitor.submit("/check", file=(io.BytesIO(content), "<b>hands.csv"), **fields)


@pytest.fixture
def bearer(pit):
    return lambda actor: {"Authorization": f"Bearer {add_token(pit.casino, ADMIN, actor.name)}"}


def test_a_download_is_streamed_and_keeps_the_lists_filters(pit, site):
    pit.play("K 9 7 K", (1, "banker", 100))
    pit.play("4 3 4 5", (2, "tie", 10))
    with site(AUDITOR).get("/export?format=csv&of=bets&winner=banker&dealer=") as response:
        assert response.content_length is None
        assert response.headers["Content-Disposition"] == 'attachment; filename="sabot-bets.csv"'
        rows = csv.DictReader(io.StringIO(response.text))
        assert [(row["kind"], row["net"]) for row in rows] == [("banker", "95.00")]


def test_an_export_shows_no_concealed_face(make_pit, site_of):
    pit = make_pit(rules='name = "squeeze"\nreveal = "when_turned"')
    pit.play("KH 9D 7C KS", (1, "banker", 100))
    with site_of(pit)(AUDITOR).get("/export?format=csv") as response:
        (row,) = csv.DictReader(io.StringIO(response.text))
    shown = [row[name] for name in ("player", "banker", "banker_total", "winner", "net")]
    assert shown == ["?? ??", "?? ??", "", "", ""]


@pytest.mark.parametrize("query", ["format=pdf", "of=chips", "day=May"])
def test_a_bad_export_is_refused_before_its_first_byte(site, bearer, query):
    assert site(AUDITOR).get(f"/export?{query}").status_code == 400
    refused = site().get(f"/api/v1/export?{query}", headers=bearer(AUDITOR))
    assert (refused.status_code, refused.json["error"]["field"]) == (422, query.partition("=")[0])


def test_a_dealer_may_neither_export_nor_check(site, bearer):
    dealer, program, token = site(DEALER), site(), bearer(DEALER)
    refused = [
        dealer.get("/export"),
        upload(dealer, b"cards"),
        program.get("/api/v1/export", headers=token),
        program.post("/api/v1/check", headers=token),
    ]
    assert [response.status_code for response in refused] == [403] * 4


def test_the_api_exports_round_records(pit, site, bearer):
    pit.play("K 9 7 K", (1, "banker", 100))
    with site().get("/api/v1/export?table=T1", headers=bearer(AUDITOR)) as response:
        assert [json.loads(response.text)] == pit.records


def test_the_page_counts_every_row_but_lists_a_bounded_number(site):
    page = upload(site(AUDITOR), f"player,banker\n{GOOD}{BAD * 600}".encode())
    assert "<b>hands.csv: 600 rows are at fault" in text_of(page)
    assert unescape(page.text).count("Banker had 6 and must stand on Player's 5") == 500


def test_the_page_takes_columns_and_an_encoding(site):
    auditor, content = site(AUDITOR), f"左,右\n{GOOD}".encode("big5")
    assert "not UTF-8" in text_of(upload(auditor, content))
    assert "'左' or '右'" in text_of(upload(auditor, content, encoding="big5"))
    assert "no faults found" in text_of(upload(auditor, content, encoding="big5", player="左"))


@pytest.mark.parametrize(
    ("content", "on_the_page", "in_the_api"),
    [
        (
            f"left,right\n{GOOD}".encode(),
            "“Player's cards” and “Banker's cards”",
            "?player=…&banker=",
        ),
        (b"a,b\nx,y\n", "“Player's cards”", "?player="),
        (f"左,右\n{GOOD}".encode("big5"), "“Encoding”", "?encoding="),
        (b"p1,p1,p2,b1,b2\nK,Q,9,7,K\n", "“Player1”", "?player1="),
    ],
)
def test_a_question_is_not_put_in_the_commands_words(
    site, bearer, content, on_the_page, in_the_api
):
    page = text_of(upload(site(AUDITOR), content))
    said = site().post("/api/v1/check", data=content, headers=bearer(AUDITOR)).json["error"]
    assert on_the_page in page
    assert in_the_api in said["message"]
    assert "--" not in page + said["message"]


def test_a_file_that_is_cut_off_is_not_called_faultless(site):
    page = text_of(upload(site(AUDITOR), f"player,banker\n{GOOD}2 3".encode()))
    assert "hands.csv: the last line is cut off" in page


def test_the_api_checks_a_file_larger_than_an_ordinary_request(site, bearer):
    content = f"left,right,note\n{BAD}" + f"K 9,7 K,{'x' * 1000}\n" * 300
    reply = site().post("/api/v1/check?player=left", data=content, headers=bearer(AUDITOR)).json
    assert (reply["rows"], reply["ok"], reply["faults"], reply["skipped"]) == (301, 300, 1, 0)
    assert [(one["row"], one["verdict"]) for one in reply["listed"]] == [(1, "fault")]


def test_the_page_and_the_api_read_json_and_say_which_winners_went_unchecked(site, bearer):
    content = json.dumps({"rounds": [{"player": "K 9", "banker": "7 K", "winner": "azul"}] * 2})
    page = text_of(upload(site(AUDITOR), content.encode()))
    assert "no faults found, but 2 winners could not be checked" in page
    assert page.count("azul") == 1
    headers = bearer(AUDITOR) | {"Content-Type": "application/json"}
    reply = site().post("/api/v1/check", data=content, headers=headers).json
    assert (reply["ok"], reply["faults"], reply["unchecked_winners"]) == (2, 0, 2)
    assert "'azul' is not known" in reply["notes"][-1]


def test_an_upload_past_the_limit_is_refused(site, bearer):
    refused = site().post("/api/v1/check", data=b"x" * 5_000_001, headers=bearer(AUDITOR))
    assert refused.status_code == 413
    assert "limit of 5 MB" in refused.json["error"]["message"]
