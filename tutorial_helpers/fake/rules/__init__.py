"""The known rules of the real API."""

from ..source import Json


class Judge:
    """Refuses what the real API refuses."""

    def check(self, body: Json, version: str) -> None:
        """Raise a Refusal for the first rule that `body` breaks."""

    def remember(self, body: Json, reply: Json) -> None:
        """Note the thinking signatures in a reply that the fake has issued."""
