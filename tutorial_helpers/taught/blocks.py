"""Reading the blocks of a reply, and writing the blocks that answer it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from anthropic.types import Message, ToolUseBlock

Json = dict[str, Any]


def text_of(reply: Message) -> str:
    """All the text of a reply. Chapter 03."""
    return "".join(b.text for b in reply.content if b.type == "text")


def calls_in(reply: Message) -> list[ToolUseBlock]:
    """All the calls of a reply. Chapter 03."""
    return [b for b in reply.content if b.type == "tool_use"]


def result_for(call: ToolUseBlock, text: str) -> Json:
    """The block that answers `call`. Chapter 04."""
    return {"type": "tool_result", "tool_use_id": call.id, "content": text}


def error_for(call: ToolUseBlock, text: str) -> Json:
    """The block that says `call` failed. Its text is never empty. Chapter 06."""
    text = text.strip() or "The tool failed and gave no reason."
    return {**result_for(call, text), "is_error": True}
