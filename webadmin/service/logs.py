"""A service's log: one line an entry on standard error, in UTC, with no secret in it."""

import logging
import re
import time

# Flask names the path of a request that fails, and a display's path is its secret.
_DISPLAY_LINK = re.compile(r"(?<=/display/)[\w-]{20,}")


class ServiceFormatter(logging.Formatter):
    converter = staticmethod(time.gmtime)

    def format(self, record: logging.LogRecord) -> str:
        return _DISPLAY_LINK.sub("…", super().format(record))


def start_logging(process: str, level: int = logging.INFO) -> None:
    line = f"%(asctime)s.%(msecs)03dZ %(levelname)s {process}: %(message)s"
    handler = logging.StreamHandler()
    handler.setFormatter(ServiceFormatter(line, "%Y-%m-%dT%H:%M:%S"))
    logging.basicConfig(level=level, handlers=[handler])
    logging.getLogger("uvicorn").setLevel(logging.WARNING)
