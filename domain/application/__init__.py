"""Commands and queries, by subject. They judge every permission."""

from pathlib import Path

# The first release had one flat folder. Its paths, like `domain.application.betting`, still work.
__path__.append(str(Path(__file__).with_name("first_release")))
