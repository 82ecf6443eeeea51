"""An evidence pack as a file. Its page needs no server, so the command can draw it too."""

import io
import re

from flask import Flask, Response, send_file
from jinja2 import Environment

from domain.application.audit.evidence import Evidence
from domain.application.installation import Installation
from domain.audit.keys import Signer
from domain.audit.pack import seal
from domain.game.drawing import PLACES_OF
from domain.model.matter import alias_of
from webadmin.drawing.protection_charts import finding_chart
from webadmin.site import formats, language


def pack_of(evidence: Evidence, installation: Installation) -> bytes:
    signer, manifest = Signer.of(installation.folder), evidence.contents.manifest
    template = _templates(installation).get_template("proof/pack.html")
    page = template.render(
        evidence=evidence,
        manifest=manifest,
        public_key=signer.public_key,
        places_of=PLACES_OF,
        finding_chart=finding_chart,
        alias_of=alias_of,
    )
    return seal(page, evidence.contents, signer)


def file_name(evidence: Evidence) -> str:
    subject = re.sub(r"\W+", "-", evidence.contents.manifest.title).lower()
    return f"evidence-{subject}.html"


def pack_download(evidence: Evidence, installation: Installation) -> Response:
    return download(pack_of(evidence, installation), file_name(evidence), "text/html")


def download(content: bytes, name: str, mimetype: str) -> Response:
    return send_file(io.BytesIO(content), mimetype, as_attachment=True, download_name=name)


def _templates(installation: Installation) -> Environment:
    app = Flask("webadmin")
    language.register(app, language.default_language)  # evidence is the same whoever asks for it
    formats.register(app, installation)
    return app.jinja_env
