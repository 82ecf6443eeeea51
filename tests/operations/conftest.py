import pytest

from tests.operations.service import Service
from tests.webadmin.conftest import compiled_templates, site_of  # noqa: F401


@pytest.fixture
def start(tmp_path):
    """Starts a `sabot` command that goes on running, and ends it after the test."""
    services = []

    def start_one(*arguments, **options):
        services.append(Service(arguments, tmp_path / f"service-{len(services)}.log", **options))
        return services[-1]

    yield start_one
    for service in services:
        service.end()
