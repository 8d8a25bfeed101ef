"""The loop, folded into one `send`. Chapter 10."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..settings import MODEL
from .blocks import Json, calls_in, error_for, result_for, text_of
from .errors import TooManyRounds
from .history import put_result, run_batch, turns_for
from .loop import require_complete
from .structured import output_config, read_data
from .tool import Tool, as_text
from .validation import Schema

if TYPE_CHECKING:
    from anthropic.types import Message, ToolUseBlock, Usage


@dataclass
class Reply:
    """What `send` returns. `usage` is the last round's alone."""

    text: str
    usage: Usage
    pending: list[ToolUseBlock]
    data: Any = None


@dataclass
class TotalUsage:
    """Tokens summed over every round of a chat."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0

    def add(self, usage: Usage) -> None:
        for name, total in vars(self).items():
            setattr(self, name, total + (getattr(usage, name) or 0))


def unforced(tool_choice: Json | None) -> Json | None:
    """The choice for later rounds. A model that must always call can never answer."""
    if tool_choice is None or tool_choice["type"] not in ("any", "tool"):
        return tool_choice
    if tool_choice.get("disable_parallel_tool_use"):
        return {"type": "auto", "disable_parallel_tool_use": True}
    return None


def ask(chat: Chat, messages: list[Json], tool_choice: Json | None) -> Message:
    """One request with the chat's settings. Unset fields are left out."""
    optional = {
        "system": chat.system,
        "tools": [tool.definition() for tool in chat.tools],
        "tool_choice": tool_choice,
        "output_config": chat.schema and output_config(chat.schema),
    }
    reply: Message = chat.client.messages.create(
        model=chat.model,
        max_tokens=chat.max_tokens,
        messages=messages,
        **{name: value for name, value in optional.items() if value},
    )
    chat.total_usage.add(reply.usage)
    return reply


def opening_turns(chat: Chat, text: str | None) -> list[Json]:
    """What a `send` adds to the history, once it is clear that the chat can go on."""
    if chat.pending:
        waiting = ", ".join(f"{c.name} ({c.id})" for c in chat.pending)
        raise ValueError(f"Still pending: {waiting}. Use add_tool_result first.")
    if text is not None:
        return [{"role": "user", "content": text}]
    if not chat.messages or chat.messages[-1]["role"] != "user":
        raise ValueError("There is nothing to go on with. Give send() some text.")
    return []


def run_rounds(chat: Chat, new: list[Json], tool_choice: Json | None) -> Message:
    """Chapter 05's loop: go on until an answer, or until a call must wait."""
    for _ in range(chat.max_rounds):
        reply = ask(chat, chat.messages + new, tool_choice)
        chat.messages += new + turns_for(reply)
        new, tool_choice = [], unforced(tool_choice)
        if reply.stop_reason == "pause_turn":
            continue
        require_complete(reply)
        calls = calls_in(reply)
        chat.pending = run_batch(calls, chat.messages, chat.tools, chat.catch_errors)
        if chat.pending or not calls:
            return reply
    raise TooManyRounds(f"No answer after {chat.max_rounds} rounds.")


@dataclass
class Chat:
    """A conversation with tools. Whatever goes wrong, `messages` stays valid."""

    client: Any
    model: str = MODEL
    tools: Sequence[Tool] = ()
    system: str | None = None
    max_tokens: int = 4096
    max_rounds: int = 8
    catch_errors: bool = False
    messages: list[Json] = field(default_factory=list)
    pending: list[ToolUseBlock] = field(default_factory=list)
    total_usage: TotalUsage = field(default_factory=TotalUsage)
    schema: Schema | None = None

    def send(
        self, text: str | None = None, tool_choice: Json | None = None, schema: Schema | None = None
    ) -> Reply:
        """Say `text`, or with no text go on after a pause or a failure."""
        new = opening_turns(self, text)
        if new or schema:  # going on after a pause keeps the question's schema
            self.schema = schema
        reply = run_rounds(self, new, tool_choice)
        data = None
        if self.schema and not self.pending:
            data = read_data(reply, self.schema)
        return Reply(text_of(reply), reply.usage, list(self.pending), data)

    def add_tool_result(self, call: ToolUseBlock, content: Any, is_error: bool = False) -> None:
        """Answer one pending call."""
        others = [each for each in self.pending if each.id != call.id]
        if len(others) == len(self.pending):
            raise ValueError(f"{call.name} ({call.id}) is not a pending call.")
        block_for = error_for if is_error else result_for
        put_result(self.messages, block_for(call, as_text(content)))
        self.pending = others
