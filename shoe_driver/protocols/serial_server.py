"""What a serial server says for itself, on the same connection as the reader's own bytes."""

import re

from domain.model.reader_wordings import Heard
from domain.model.readings import Notice

# The greeting of ser2net, and its complaints. Each is a whole line.
_GREETING = re.compile(rb"ser2net port [ -~]*")
_COMPLAINT = re.compile(
    rb"(Device open failure|Port already in use|Port's device already in use)[ -~]*"
)


def server_notice(line: bytes) -> Notice | None:
    if _GREETING.fullmatch(line):
        return Notice(Heard.GREETING())
    if complaint := _COMPLAINT.fullmatch(line):
        return Notice(Heard.SERVER_SAID(detail=complaint[1].decode()))
    return None


def is_only_the_servers(data: bytes) -> bool:
    return all(server_notice(line) for line in data.splitlines() if line)


def complaint_in(data: bytes) -> str | None:
    complaint = _COMPLAINT.search(data)
    return complaint[1].decode() if complaint else None
