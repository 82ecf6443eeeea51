"""What joins an emulated shoe to Sabot."""

from typing import Protocol

from domain.application.casino import Casino
from domain.application.readings.intake import record_heartbeats
from domain.model.reader_wordings import Outage
from shoe_driver.receiver import Receiver


class Cable(Protocol):
    """An `Outlet` is one, which a real floor reads through pyserial."""

    def send(self, data: bytes) -> None: ...

    def unplug(self) -> None: ...

    def plug(self) -> None: ...


class DirectCable:
    """Stands for the link and the floor's threads, so that a simulated clock can run flat out."""

    def __init__(self, casino: Casino, receiver: Receiver) -> None:
        self._casino = casino
        self.receiver = receiver

    def send(self, data: bytes) -> None:
        if data:
            self.receiver.receive(data)
            self.receiver.catch_up()

    def unplug(self) -> None:
        self.receiver.down(Outage.UNPLUGGED())
        self.receiver.catch_up()

    def plug(self) -> None:
        self.receiver.up()
        self.receiver.catch_up()

    def heartbeat(self) -> None:
        record_heartbeats(self._casino, {self.receiver.table: self.receiver.heartbeat()})
