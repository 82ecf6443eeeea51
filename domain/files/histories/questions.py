"""What only the file's owner can say. The command, the page and the API each ask in their way."""

from domain.errors import BadValue


class NeedsAnswer(BadValue):
    """`asked` is `encoding`, or the fields whose columns are needed. The text is the command's."""

    def __init__(self, problem: str, *asked: str) -> None:
        is_encoding = asked == ("encoding",)
        options = " ".join(f"--column {field}=HEADER" for field in asked)
        how = "Name it with --encoding." if is_encoding else f"Say which with {options}."
        super().__init__(f"{problem} {how}", "encoding" if is_encoding else "column")
        self.problem = problem
        self.asked = asked
