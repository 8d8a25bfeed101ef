"""A rule-based stand-in for a model."""

from ..errors import NoReply
from ..source import Answer, Request


class Simulated:
    def answer(self, request: Request) -> Answer:
        raise NoReply("Simulated() is not built yet.")
