"""A history that is valid at every moment. Chapter 10."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .blocks import Json, calls_in, error_for
from .tool import Tool, run_call

if TYPE_CHECKING:
    from anthropic.types import ContentBlock, Message, ToolUseBlock


def can_go_back(block: ContentBlock) -> bool:
    """False for the stumps that a cut-off reply leaves, which the API would refuse."""
    if block.type == "thinking":
        return bool(block.signature)
    return block.type != "text" or bool(block.text)


def turns_for(reply: Message) -> list[Json]:
    """The assistant's turn, and a placeholder result for each of its calls."""
    content = [b.to_dict() for b in reply.content if can_go_back(b)]
    results = [error_for(c, "This call has not run.") for c in calls_in(reply)]
    turns = [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
    return [each for each in turns if each["content"]]


def put_result(messages: list[Json], result: Json) -> None:
    """Replace the placeholder that has this result's id."""
    results = messages[-1]["content"]
    ids = [each["tool_use_id"] for each in results]
    results[ids.index(result["tool_use_id"])] = result


def run_batch(
    calls: list[ToolUseBlock], messages: list[Json], tools: Sequence[Tool], catch_errors: bool
) -> list[ToolUseBlock]:
    """Run each call that has a handler, and return the others."""
    pending = []
    for call in calls:
        put_result(messages, error_for(call, "Stopped part-way: effect unknown."))
        result = run_call(call, tools, catch_errors)
        if result is None:
            pending.append(call)
        put_result(messages, result or error_for(call, "This call has not run."))
    return pending
