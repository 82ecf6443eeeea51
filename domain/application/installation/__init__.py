"""An installation's life: making, opening, upgrading, backing up and moving it."""

from domain.application.installation.opening import create_installation, open_installation
from domain.store.installation import Installation

__all__ = ["Installation", "create_installation", "open_installation"]
