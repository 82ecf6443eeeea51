"""waitress times out only idle connections, so a reply that nobody takes would wait for ever."""

import logging
import time

from waitress.channel import HTTPChannel

STALL_SECONDS = 60
log = logging.getLogger(__name__)


class ImpatientChannel(HTTPChannel):
    """Drops a client that has taken none of its reply for a while, and so frees its thread."""

    _activity_seen = 0.0
    _stalled_since = 0.0

    def writable(self) -> bool:
        """The server's loop asks this at least once a second."""
        now = time.monotonic()
        if not self.total_outbufs_len:
            self._activity_seen = 0
        elif self.last_activity != self._activity_seen:
            self._activity_seen, self._stalled_since = self.last_activity, now
        elif now - self._stalled_since > STALL_SECONDS:
            log.warning("Dropping a client that took nothing for %d seconds.", STALL_SECONDS)
            self.handle_close()
            return False
        return super().writable()
