"""`show`: one function that draws whatever holds a conversation."""

from collections.abc import Iterable
from typing import Any

from ..fake.api import RECENT, Exchange, FakeAPI
from ..fake.source import MESSAGES, Json
from .conversation import Turn, pair_up, read_turn, to_data
from .markup import AMBER, GREY, RED, Picture, note, stack
from .provenance import Replies, label
from .transcript import draw_turns


def show(thing: Any, last: int | None = None) -> None:
    """Draw a list of messages, a reply, an API error, a Chat or a client's last conversation.

    `last` keeps only that many turns, from the end.
    """
    from IPython.display import display

    display(draw(thing, last))


def draw(thing: Any, last: int | None = None) -> Picture:
    """The picture that `show` displays."""
    thing = getattr(thing, "fake_api", thing)
    if isinstance(thing, FakeAPI):
        if not thing.exchanges:
            return note("Nothing to show:", "this client has sent no request yet.", GREY)
        return draw_exchange(thing.exchanges[-1], thing.exchanges, last)
    if isinstance(thing, Exchange):
        return draw_exchange(thing, RECENT, last)
    if isinstance(thing, BaseException):
        return draw_error(thing)
    match to_data(thing.messages if isinstance(getattr(thing, "messages", 0), list) else thing):
        case {"type": "error"} as body:
            return _draw_error_body(body)
        case [{"type": str(kind)}, *_] as blocks if kind != "message":
            role = "user" if kind == "tool_result" else "assistant"
            return _draw(_turns([{"role": role, "content": blocks}], RECENT), last)
        case list(messages) | {"messages": list(messages)}:
            return _draw(_turns(messages, RECENT), last)
        case {"content": _} as message:
            return _draw(_turns([{"role": "assistant", **message}], RECENT), last)
    raise TypeError(
        f"show cannot draw a {type(thing).__name__}. Give it a list of messages, a reply, "
        "an error, a Chat, or a client made by connect or FakeAPI."
    )


def draw_exchange(
    exchange: Exchange, earlier: Iterable[Exchange], last: int | None = None
) -> Picture:
    if exchange.path != MESSAGES:
        return note("Another dialect:", f"{exchange.path}. Show the messages instead.", GREY)
    turns = exchange_turns(exchange, earlier)
    if exchange.status == 200:
        return _draw(turns, last)
    return stack(_draw(turns, last), _draw_error_body(exchange.reply, exchange.status))


def exchange_turns(exchange: Exchange, earlier: Iterable[Exchange]) -> list[Turn]:
    """The system prompt, the messages and the reply of one exchange."""
    messages = exchange.request.get("messages", [])
    messages = messages if isinstance(messages, list) else [messages]
    turns = _turns([*messages, exchange.reply] if exchange.status == 200 else messages, earlier)
    if system := exchange.request.get("system"):
        turns.insert(0, read_turn({"role": "system", "content": system}))
    return turns


def draw_error(error: BaseException) -> Picture:
    body = getattr(error, "body", None)
    if isinstance(body, dict) and isinstance(body.get("error"), dict):
        return _draw_error_body(body, getattr(error, "status_code", None))
    return note(f"✗ {type(error).__name__}:", str(error), RED)


def _draw_error_body(body: Json, status: int | None = None) -> Picture:
    error = body.get("error", {})
    title = " ".join(str(part) for part in ("✗", status, error.get("type")) if part)
    picture = note(f"{title}:", error.get("message", ""), RED)
    explanation = body.get("explanation", "")
    if explanation not in error.get("message", ""):
        return stack(picture, note("In plain words:", explanation, AMBER))
    return picture


def _turns(messages: list[Any], exchanges: Iterable[Exchange]) -> list[Turn]:
    replies = Replies(exchanges)
    turns = [read_turn(message) for message in messages]
    for position, (turn, message) in enumerate(zip(turns, messages, strict=True)):
        if turn.role == "assistant":
            is_reply = "model" in message
            label(turn, message if is_reply else replies.behind(message.get("content"), position))
    pair_up(turns)
    return turns


def _draw(turns: list[Turn], last: int | None) -> Picture:
    if not turns:
        return note("Nothing to show:", "there are no messages.", GREY)
    return draw_turns(turns[-last:] if last else turns)
