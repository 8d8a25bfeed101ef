"""Finds the reply behind an assistant turn, which a history does not keep."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ..fake.api import Exchange
from ..fake.canonical import canonical_content
from ..fake.source import MESSAGES, Json
from .conversation import Turn


class Replies:
    """The replies in some exchanges, looked up by their content."""

    def __init__(self, exchanges: Iterable[Exchange]) -> None:
        self._by_content: dict[tuple[int | None, str], Json] = {}
        self._by_string: dict[str, Json] = {}
        for exchange in (each for each in list(exchanges) if each.status == 200):
            if exchange.path == MESSAGES:
                content = _key(exchange.reply["content"])
                self._by_content[len(exchange.request["messages"]), content] = exchange.reply
                self._by_content[None, content] = exchange.reply
            else:  # an adapter has reshaped this reply, so only its strings are the same
                label = {"model": exchange.reply.get("model") or exchange.reply.get("modelVersion")}
                self._by_string.update(dict.fromkeys(_strings(exchange.reply), label))

    def behind(self, content: Any, position: int) -> Json:
        """The latest reply with this content, by preference one given at this position."""
        key = _key(content)
        found = self._by_content.get((position, key)) or self._by_content.get((None, key))
        telling = (s for s in _strings(content, ("id", "text", "name")) if s in self._by_string)
        return found or self._by_string.get(next(telling, "")) or {}


def label(turn: Turn, reply: Json) -> None:
    """Put a reply's source, stop reason and tokens on its turn."""
    turn.source = str(reply.get("model") or "source unknown")
    details = [reply.get("stop_reason")]
    match reply.get("usage"):
        case {"input_tokens": tokens_in, "output_tokens": tokens_out}:
            about = "about " if turn.source in ("scripted", "simulated") else ""
            details.append(f"{about}{tokens_in} tokens in, {tokens_out} out")
    turn.detail = " · ".join(str(detail) for detail in details if detail)


def _key(content: Any) -> str:
    return json.dumps(canonical_content(content), sort_keys=True)


def _strings(value: Any, keys: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, dict):
        for key in keys or value:
            yield from _strings(value.get(key), keys)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, keys)
