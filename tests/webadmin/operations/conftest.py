import pytest

from tests.webadmin.operations.service import Service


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
