from domain.application.staff import sessions
from tests.pit import DEALER, PASSWORD
from tests.webadmin.api.clients import cause

NEW_TABLE = {"name": "貴賓 2", "port": "socket://127.0.0.1:4001", "protocol": "barcode"}


def test_a_token_acts_as_its_user_until_it_is_revoked(api):
    user = api.admin.post("/users", {"name": "Chip reader", "role": "dealer"}, 201)
    assert user in api.auditor.get("/users")["users"]
    made = api.admin.post("/users/chip reader/tokens", {"label": "T1"}, 201)
    device = api.holder_of(made["token"])
    me = {"name": "Chip reader", "role": "dealer", "currency": "USD", "simulated": False}
    assert device.get("/me") == me
    (listed,) = api.auditor.get("/users/chip reader/tokens")["tokens"]
    assert (listed["id"], listed["label"]) == (made["id"], "T1")
    assert made["token"] not in str(listed) + str(api.auditor.get("/events"))
    api.admin.delete(f"/users/chip reader/tokens/{made['id']}", status=204)
    device.get("/me", status=401)


def test_a_token_follows_its_users_role_and_ends_with_them(api):
    api.admin.patch("/users/relief", {"role": "auditor"})
    api.relief.post("/tables/T1/sign-in", status=403)
    api.admin.patch("/users/relief", {"enabled": False})
    api.relief.get("/me", status=401)
    relief = api.admin.get("/users/relief")
    assert relief == {
        "name": "relief",
        "role": "auditor",
        "enabled": False,
        "locked_out": False,
        "tables": [],
    }


def test_a_password_is_reset_by_an_admin_and_changed_by_its_owner(api, pit):
    assert cause(api.admin.put("/users/dealer/password", {"password": "x"}, 422))[1] == "password"
    api.admin.put("/users/dealer/password", {"password": PASSWORD}, 204)
    change = {"old_password": "a wrong guess", "password": "quite another one"}
    assert cause(api.dealer.put("/me/password", change, 403)) == ("wrong_password", "old_password")
    api.dealer.put("/me/password", change | {"old_password": PASSWORD}, 204)
    assert sessions.authenticate(pit.casino, "dealer", "quite another one") == DEALER


def test_a_change_to_a_table_leaves_its_other_settings(api):
    added = api.admin.post("/tables", NEW_TABLE | {"line": "19200"}, 201)
    assert (added["line"], added["rules"], added["in_use"]) == ("19200,8N1", "standard", True)
    url, change = "/tables/貴賓 2/settings", {"rules": "ez", "port": "socket://127.0.0.1:4002"}
    assert api.admin.patch(url, change) == added | change == api.auditor.get(url)
    assert api.admin.patch(url, {"protocol": "angel"})["line"] != "19200,8N1"


def test_a_table_keeps_its_readers_definition_until_its_protocol_changes(api):
    own = {"protocol": "defined", "definition": "end = ';'\nline = '2400'"}
    for wrong in (own | {"definition": ""}, own | {"definition": "fixtures/example_reader.toml"}):
        assert cause(api.admin.post("/tables", NEW_TABLE | wrong, 422))[1] == "definition"
    added, url = api.admin.post("/tables", NEW_TABLE | own, 201), "/tables/貴賓 2/settings"
    assert (added["line"], 'form = "barcode"' in added["definition"]) == ("2400,8N1", True)
    assert api.admin.patch(url, {"line": "1200"})["definition"] == added["definition"]
    assert api.admin.patch(url, {"protocol": "angel"})["definition"] == ""


def test_a_table_that_could_not_work_is_refused_by_field(api):
    api.admin.post("/tables", NEW_TABLE, 201)
    other = NEW_TABLE | {"name": "T3", "port": "socket://127.0.0.1:4003"}
    for field, value in [
        *(("port", port) for port in (NEW_TABLE["port"], "loop://", "/dev/no-such-device")),
        *{"name": "t1", "protocol": "morse", "line": "fast", "rules": "none"}.items(),
        ("codes", {"01": "ZZ"}),
        ("floor", "a/b"),
    ]:
        assert cause(api.admin.post("/tables", other | {field: value}, 422))[1] == field


def test_a_profiles_change_governs_the_next_round_and_not_this_one(api, pit):
    api.admin.put("/profiles/vip", {"rules": "commission_percent = 4"})
    api.admin.patch("/tables/T1/settings", {"rules": "vip"})
    pit.next_round()
    saved = api.admin.put("/profiles/vip", {"rules": "commission_percent = 2.5"})
    assert saved == api.auditor.get("/profiles/VIP")
    assert {"name": "vip", "built_in": False} in api.auditor.get("/profiles")["profiles"]
    assert api.dealer.get("/tables/T1")["rules"]["commission_percent"] == "4"
    pit.deal("K 9 7 K")
    assert api.dealer.post("/tables/T1/next-round")["rules"]["commission_percent"] == "2.5"


def test_rules_that_cannot_be_used_are_refused(api):
    assert cause(api.admin.put("/profiles/vip", {"rules": "decks = "}, 422))[1] == "rules"
    assert cause(api.admin.put("/profiles/standard", {"rules": "decks = 6"}, 422))[1] == "name"


def test_a_display_link_opens_its_table_until_it_is_revoked(api, pit):
    made = api.admin.post("/tables/T1/displays", {"label": "North wall"}, 201)
    secret = made["path"].removeprefix("/display/")
    assert sessions.display_table(pit.casino, secret) == "T1"
    assert api.auditor.get("/tables/t1/displays")["displays"][0]["label"] == "North wall"
    api.admin.delete(f"/tables/T1/displays/{made['id']}", status=204)
    assert sessions.display_table(pit.casino, secret) is None
