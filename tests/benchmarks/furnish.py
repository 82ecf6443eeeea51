"""Adds wired tables and their dealers to an installation: `python furnish.py FOLDER`.

It reads {table: port} as JSON, and prints the credentials. It uses only what the first release
has too, so that either can furnish a store of its own format.
"""

import json
import sys
from pathlib import Path

from itsdangerous import URLSafeTimedSerializer

from domain.application import dealing, sessions, staff, tables
from domain.application.access import Actor
from domain.application.installation import open_installation
from domain.model.staff import Role
from domain.model.table import Settings
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from webadmin.app import create_app


def furnish(casino, ports):
    app, system = create_app(casino), Actor.system()
    signer = app.session_interface.get_signing_serializer(app)

    def user(name, role):
        staff.add_user(casino, system, name, role, None)
        secret = sessions.open_session(casino, Actor(name, role), "the benchmark")
        session = {"_user_id": secret, "csrf_token": name}
        return {
            "cookie": f"{app.config['SESSION_COOKIE_NAME']}={signer.dumps(session)}",
            "csrf": URLSafeTimedSerializer(app.secret_key, "wtf-csrf-token").dumps(name),
            "token": staff.add_token(casino, system, name),
        }

    def table(name, port):
        settings = Settings(make_reader(port, "angel"), "standard")
        tables.add_table(casino, system, name, settings, port_identity, None)
        dealer = user(f"Dealer {name}", Role.DEALER)
        dealing.sign_in(casino, Actor(f"Dealer {name}", Role.DEALER), name)
        return dealer | {"display": staff.add_display_link(casino, system, name)}

    with casino.store.write():
        made = {name: table(name, port) for name, port in ports.items()}
        return {"auditor": user("Live auditor", Role.AUDITOR), "tables": made}


if __name__ == "__main__":
    with open_casino(open_installation(Path(sys.argv[1]))) as opened:
        json.dump(furnish(opened, json.load(sys.stdin)), sys.stdout)
