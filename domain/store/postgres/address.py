"""A database's URL. Its password must reach libpq and nothing else."""

import re

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from domain.errors import BadValue
from domain.store.database import NotAvailable

# With a bare @ or / in a password, libpq would take part of it for a host, and name that in errors.
_SHAPE = re.compile(r"postgres(ql)?://([^@/\s\0]*@)?[^@\s\0]*")
_MALFORMED = (
    "The database's URL is malformed. It begins with the scheme postgresql and goes on with "
    "USER:PASSWORD@HOST:PORT/NAME. In a password, write @ as %40, / as %2F and % as %25."
)
# A host that has vanished looks like an idle one. These find it out in about 11 seconds.
_DEFAULTS = {
    "application_name": "sabot",
    "connect_timeout": "4",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "11000",
}


class Address:
    def __init__(self, url: str) -> None:
        given = _parsed(url)
        if given is None or not re.fullmatch("[0-9,]*", given.get("port", "")):
            raise BadValue(_MALFORMED, "database")
        if "," in given.get("host", "") + given.get("hostaddr", ""):
            # libpq would take the first host that answers, even a standby.
            given.setdefault("target_session_attrs", "read-write")
        self._settings = _DEFAULTS | given | {"client_encoding": "UTF8"}

    def open(self) -> psycopg.Connection:
        try:
            return psycopg.connect(make_conninfo("", **self._settings), autocommit=True)
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).strip().partition("\n")[0].removeprefix("connection failed: ")
        # Outside the handler, so that no traceback carries libpq's own words.
        for name in ("password", "sslpassword"):
            if secret := self._settings.get(name):
                cause = cause.replace(secret, "…")
        cause = " ".join(cause.split())
        if "root certificate file" in cause:
            cause += "; name the certificate of the server's authority with sslrootcert= in the URL"
        raise NotAvailable(cause)


def _parsed(url: str) -> dict[str, str] | None:
    """libpq's complaints quote the URL, so they are dropped."""
    if not _SHAPE.fullmatch(url):
        return None
    try:
        return {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (psycopg.Error, UnicodeError):
        return None
