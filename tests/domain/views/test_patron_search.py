from domain.views.patrons.identities import find_patrons
from tests.desk import Desk

FOUND = {
    **dict.fromkeys(("Émile", "émile", "ÉMILE", "emile", "E\u0301mile", "ＺＯＬＡ"), "Émile Zola"),
    **dict.fromkeys(("иван", "ИВАН", "é7"), "Иван"),
    **dict.fromkeys(("STRAUSS", "100%"), "Strauß 100%"),
    "大文": "陳大文",
}


def test_a_name_is_found_whatever_its_case_and_accents(make_pit, database_url):
    pit = make_pit(database_url=database_url)
    members = {"1": "Émile Zola", "É7": "Иван", "3": "Strauß 100%", "5": "陳大文"}
    for seat, member in zip("1235", members.items(), strict=True):
        Desk(pit).seat(seat, *member)
    with pit.casino.store.query() as sql:
        found = {typed: [each.who.name for each in find_patrons(sql, typed)] for typed in FOUND}
        assert find_patrons(sql, "_") == []
    assert found == {typed: [name] for typed, name in FOUND.items()}
