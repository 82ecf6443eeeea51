import re

import pytest

from tests.pit import ADMIN, AUDITOR, DEALER, SUPERVISOR
from tests.webadmin.visitor import text_of


def menu_of(page):
    return re.search('(?s)<nav aria-label="Main">.*?</nav>', page.text)[0]


@pytest.mark.parametrize(
    ("user", "in_view"),
    [
        (DEALER, "Floor Rounds Slips Markers"),
        (SUPERVISOR, "Floor Alerts 0 Rounds Patrons Books Audit Set-up"),
        (AUDITOR, "Floor Alerts 0 Rounds Reports Log Patrons Books Audit Set-up"),
        (ADMIN, "Floor Alerts 0 Tables Rules Staff Play Books Audit Set-up"),
    ],
    ids=lambda each: getattr(each, "role", ""),
)
def test_a_role_has_its_own_menu_and_may_open_all_of_it(site, user, in_view):
    visitor = site(user)
    menu = menu_of(visitor.get("/slips"))
    assert text_of(re.sub("(?s)<div>.*?</div>", "", menu)) == in_view
    assert re.findall('href="([^"]+)" aria-current', menu) == ["/slips"]
    for path in re.findall('href="([^"]+)"', menu):
        assert visitor.get(path).status_code == 200, path
