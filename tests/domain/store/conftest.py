from tests.postgres import database_url, postgres  # noqa: F401
