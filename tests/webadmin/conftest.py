from collections.abc import Mapping

import pytest
from jinja2 import FileSystemBytecodeCache, Undefined

from tests.webadmin.visitor import Visitor
from webadmin.app import create_app
from webadmin.live import streams as live


class Unprintable(Undefined):
    """A form's missing field shows as nothing. Any other missing name must not be shown."""

    def __str__(self):
        return "" if isinstance(self._undefined_obj, Mapping) else self._fail_with_undefined_error()


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Compiling them afresh for each test's site would take longer than the tests."""
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def site_of(compiled_templates):
    """Makes the site of a pit. `site(actor)` is a client signed in as them; `site()` is nobody."""
    apps = []

    def make(pit, demo=None):
        app = create_app(pit.casino, demo)
        app.testing = True
        app.jinja_env.undefined = Unprintable
        app.jinja_env.bytecode_cache = compiled_templates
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
