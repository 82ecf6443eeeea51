from collections.abc import Mapping

import pytest
from jinja2 import Undefined

from tests.webadmin.visitor import Visitor
from webadmin.app import create_app
from webadmin.live import streams as live


class Unprintable(Undefined):
    """A form's missing field shows as nothing. Any other missing name must not be shown."""

    def __str__(self):
        return "" if isinstance(self._undefined_obj, Mapping) else self._fail_with_undefined_error()


@pytest.fixture
def site_of():
    """Makes the site of a pit. `site(actor)` is a client signed in as them; `site()` is nobody."""
    apps = []

    def make(pit, demo=None):
        app = create_app(pit.casino, demo)
        app.testing = True
        app.jinja_env.undefined = Unprintable
        app.test_client_class = Visitor
        apps.append(app)

        def site(actor=None):
            visitor = app.test_client()
            if actor:
                visitor.enter_as(actor)
            return visitor

        site.app = app
        return site

    yield make
    for app in apps:
        live.close(app)


@pytest.fixture
def site(pit, site_of):
    return site_of(pit)
