"""What joins an emulated shoe to Sabot."""

from typing import Protocol

from domain.application.casino import Casino
from domain.application.readings.intake import record_heartbeats
from shoe_driver.line import Line


class Cable(Protocol):
    """An `Outlet` is one, which a real floor reads through pyserial."""

    def send(self, data: bytes) -> None: ...

    def unplug(self) -> None: ...

    def plug(self) -> None: ...


class DirectCable:
    """Stands for the link and the floor's threads, so that a simulated clock can run flat out."""

    def __init__(self, casino: Casino, line: Line) -> None:
        self._casino = casino
        self.line = line

    def send(self, data: bytes) -> None:
        if data:
            self.line.receive(data)
            self.line.catch_up()

    def unplug(self) -> None:
        self.line.down("the device was unplugged")
        self.line.catch_up()

    def plug(self) -> None:
        self.line.up()
        self.line.catch_up()

    def heartbeat(self) -> None:
        record_heartbeats(self._casino, {self.line.table: self.line.heartbeat()})
