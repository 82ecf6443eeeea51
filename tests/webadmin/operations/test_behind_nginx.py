"""The manual's own nginx configuration, in a real nginx, with only its addresses replaced."""

import json
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from domain.application import staff
from domain.application.installation.settings_file import read_settings, write_settings
from tests.pit import ADMIN, AUDITOR, PASSWORD
from tests.waiting import eventually

MANUAL = Path(__file__).parents[3] / "docs" / "deployment.md"
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {server}
}}
"""


def write_certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    valid = now - timedelta(days=1), now + timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
    pem = serialization.Encoding.PEM
    (folder / "sabot.pem").write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem))
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "sabot.key").write_bytes(key.private_bytes(pem, *plain))


@pytest.fixture
def ask(pit, start, tmp_path):
    """Sends a request through nginx, on a connection that stays open until the test ends."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if program is None:
        pytest.skip("nginx is not installed")
    write_settings(pit.folder, read_settings(pit.folder) | {"behind_tls_proxy": True})
    write_certificate(tmp_path)
    web = start("web", "--data", pit.folder, "--port", 0)
    server = MANUAL.read_text("utf-8").split("```nginx\n")[1].split("```")[0]
    server = server.replace("127.0.0.1:8000", f"127.0.0.1:{web.port}")
    server = re.sub("/etc/ssl(/private)?", str(tmp_path), server)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}")
    (tmp_path / "nginx.conf").write_text(AROUND.format(server=server))
    trust = ssl.create_default_context(cafile=tmp_path / "sabot.pem")
    trust.check_hostname, trust.verify_flags = False, ssl.VERIFY_DEFAULT
    with ExitStack() as stack:
        command = [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
        nginx = stack.enter_context(subprocess.Popen(command))
        stack.callback(nginx.terminate)
        eventually(lambda: (tmp_path / "nginx.pid").exists() or nginx.poll() is not None)
        assert nginx.poll() is None, (tmp_path / "error.log").read_text()

        def request(method, path, body=None, headers=()):
            connection = HTTPSConnection("127.0.0.1", port, timeout=30, context=trust)
            stack.enter_context(closing(connection)).request(method, path, body, dict(headers))
            return stack.enter_context(connection.getresponse())

        request.origin = f"https://127.0.0.1:{port}"
        yield request


def line_with(stream, text):
    while text not in (line := stream.readline().decode()):
        assert line, "The stream ended."
    return line


def test_the_feed_and_a_display_are_live_and_no_log_names_the_link(pit, ask, tmp_path):
    bearer = {"Authorization": f"Bearer {staff.add_token(pit.casino, ADMIN, AUDITOR.name)}"}
    secret = staff.add_display_link(pit.casino, ADMIN, "T1")
    assert ask("GET", f"/display/{secret}").read()
    feed, display = (
        ask("GET", "/api/v1/feed", None, bearer),
        ask("GET", f"/display/{secret}/stream"),
    )
    first_id = line_with(feed, "id: ").split()[1]
    pit.play("KS 9H 7D KC")
    result = line_with(feed, '"winner"')
    assert json.loads(result.removeprefix("data: "))["winner"] == "banker"
    assert line_with(display, "Banker wins 9 to 7")
    resumed = ask("GET", "/api/v1/feed", None, bearer | {"Last-Event-ID": first_id})
    assert line_with(resumed, '"winner"') == result

    assert ask("GET", "/healthz").status == 200
    eventually(lambda: "/healthz" in (tmp_path / "access.log").read_text())
    assert secret not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


def test_a_person_signs_in_and_is_logged_under_their_own_address(pit, ask):
    pit.give_password(AUDITOR)
    login = ask("GET", "/login")
    assert "Secure" in login.getheader("Set-Cookie")
    assert login.getheader("Strict-Transport-Security")
    token = re.search('name="csrf-token" content="([^"]+)"', login.read().decode())[1]
    form = urlencode({"csrf_token": token, "name": AUDITOR.name, "password": PASSWORD})
    headers = {
        "Cookie": login.getheader("Set-Cookie").partition(";")[0],
        "Content-Type": "application/x-www-form-urlencoded",
        "Referer": f"{ask.origin}/",
        "X-Forwarded-For": "203.0.113.9",
    }
    assert ask("POST", "/login", form, headers).status == 303
    assert pit.events("Note.Access")[-1]["text"]["values"]["origin"] == "127.0.0.1"


def test_an_upload_larger_than_nginxs_own_limit_reaches_the_site(pit, ask):
    bearer = {"Authorization": f"Bearer {staff.add_token(pit.casino, ADMIN, AUDITOR.name)}"}
    history = b"player,banker,note\n" + (b"K 9,7 K," + b"x" * 4000 + b"\n") * 300
    reply = ask("POST", "/api/v1/check", history, bearer)
    assert reply.status == 200, reply.read()
