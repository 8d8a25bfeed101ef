"""The HTTP front of the fake, free of any HTTP library."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import stream
from .errors import ApiError, NoReply
from .parsing import parse_body
from .replies import complete
from .rules import Judge
from .source import MESSAGES, Json, Request, Source

if TYPE_CHECKING:
    import anthropic
    import httpx

BASE_URL = "http://fake.invalid"
OTHER_DIALECTS = ("/chat/completions", "/responses", ":generateContent")
FORWARDED_HEADERS = ("anthropic-version", "anthropic-beta")


@dataclass
class Exchange:
    """A request body and what came back: a reply, or an error body."""

    path: str
    request: Json = field(default_factory=dict)
    status: int = 200
    reply: Json = field(default_factory=dict)


# The latest exchanges of every fake, so that a picture can name the source of a bare turn.
RECENT: deque[Exchange] = deque(maxlen=500)

HttpReply = tuple[int, dict[str, str], bytes]


class FakeAPI:
    """A strict, in-process Messages API whose replies come from `source`."""

    def __init__(self, source: Source, faults: Iterable[int | str] = ()) -> None:
        if not callable(getattr(source, "answer", None)) or isinstance(source, type):
            raise TypeError("FakeAPI takes a source, such as Scripted([...]) or Simulated().")
        self.source = source
        self.exchanges: list[Exchange] = []
        self._faults = deque(faults)
        self._judge = Judge()

    def sdk_client(self, **options: Any) -> anthropic.Anthropic:
        """The official SDK's client, wired to this fake. It reads no key."""
        import anthropic
        import httpx2

        def handle(request: httpx2.Request) -> httpx2.Response:
            status, headers, body = self.handle(request.url.path, request.headers, request.read())
            return httpx2.Response(status, headers=headers, content=body)

        http = httpx2.Client(transport=httpx2.MockTransport(handle), trust_env=False)
        options = {"api_key": "offline", "base_url": BASE_URL, **options}
        client = anthropic.Anthropic(http_client=http, **options)
        client.fake_api = self  # type: ignore[attr-defined]  # for show(client)
        return client

    def http_client(self, prefix: str = "") -> httpx.Client:
        """A plain httpx client, wired to this fake. Its base URL ends in `prefix`."""
        import httpx

        def handle(request: httpx.Request) -> httpx.Response:
            status, headers, body = self.handle(request.url.path, request.headers, request.read())
            return httpx.Response(status, headers=headers, content=body)

        transport = httpx.MockTransport(handle)
        client = httpx.Client(base_url=BASE_URL + prefix, transport=transport, trust_env=False)
        client.fake_api = self  # type: ignore[attr-defined]  # for show(client)
        return client

    def handle(self, path: str, headers: Mapping[str, str], raw: bytes) -> HttpReply:
        """Answer one HTTP request. An exception would be retried as "Connection error."."""
        exchange = Exchange(path)
        try:
            response = self._answer(exchange, headers, raw)
        except Exception as cause:
            error = cause if isinstance(cause, ApiError) else _source_failure(cause)
            exchange.status, exchange.reply = error.status, error.body()
            response = _json_reply(error.status, exchange.reply)
        self.exchanges.append(exchange)
        RECENT.append(exchange)
        return response

    def _answer(self, exchange: Exchange, headers: Mapping[str, str], raw: bytes) -> HttpReply:
        path = exchange.path
        if path != MESSAGES and not path.endswith(OTHER_DIALECTS):
            raise ApiError(404, "not_found_error", "Not found", f"Post to {MESSAGES}, not {path}.")
        body = exchange.request = parse_body(raw)
        if path == MESSAGES:
            self._judge.check(body, headers)
        forwarded = {name: headers[name] for name in FORWARDED_HEADERS if name in headers}
        request = Request(path, body, forwarded)
        reply = exchange.reply = complete(self.source.answer(request), request)
        if path != MESSAGES:
            return _json_reply(200, reply)
        self._judge.remember(body, reply)
        if body.get("stream"):
            return 200, {"content-type": "text/event-stream"}, stream.encode(stream.events(reply))
        return _json_reply(200, reply)


def _json_reply(status: int, body: Json) -> HttpReply:
    return status, {"content-type": "application/json"}, json.dumps(body).encode()


def _source_failure(error: Exception) -> NoReply:
    return NoReply(f"The source of replies failed with {type(error).__name__}: {error}")
