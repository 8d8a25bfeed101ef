"""A tool, and the running of one call. Chapter 10."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from .blocks import Json, error_for, result_for
from .errors import BUGS, ToolError
from .validation import Schema, validated

if TYPE_CHECKING:
    from anthropic.types import ToolUseBlock

log = logging.getLogger("tutorial_helpers")


@dataclass
class Tool:
    """A definition and its handler. Without a handler, a call pauses the chat."""

    name: str
    description: str
    input_schema: Schema
    handler: Callable[..., Any] | None = None
    strict: bool = False

    def definition(self) -> Json:
        schema = self.input_schema
        if not isinstance(schema, dict):
            schema = {"type": "object", **schema.model_json_schema()}
        basics = {"name": self.name, "description": self.description, "input_schema": schema}
        return {**basics, "strict": True} if self.strict else basics


def tool_for(call: ToolUseBlock, tools: Sequence[Tool]) -> Tool:
    for tool in tools:
        if tool.name == call.name:
            return tool
    names = ", ".join(tool.name for tool in tools) or "none"
    raise ToolError(f"There is no tool {call.name}. The tools are: {names}.")


def require_fit(handler: Callable[..., Any], arguments: Json, listed: Json | None) -> None:
    """The handler takes these arguments, and none replaces a default that the schema hides."""
    try:
        signature(handler).bind(**arguments)
    except TypeError as error:
        raise ToolError(f"Wrong arguments: {error}") from None
    for name, parameter in signature(handler).parameters.items():
        is_preset = parameter.default is not parameter.empty
        is_unlisted = listed is not None and name not in listed
        if is_preset and is_unlisted and name in arguments:
            raise ToolError(f"Wrong arguments: leave out {name}.")


def arguments_for(call: ToolUseBlock, tool: Tool) -> Json:
    """The call's arguments, once they fit both the schema and the handler."""
    if "INVALID_JSON" in call.input:  # how a provider adapter marks broken JSON
        raise ToolError("The arguments are not a valid JSON object. Try again.")
    schema = tool.input_schema
    arguments = dict(validated(schema, call.input))
    if tool.handler is not None:
        listed = schema.get("properties") if isinstance(schema, dict) else None
        require_fit(tool.handler, arguments, listed)
    return arguments


def as_text(value: Any) -> str:
    """A string as it is, and any other JSON value or pydantic model as JSON."""
    if isinstance(value, str):  # half a character would spoil every later request
        return value.encode("utf-8", "replace").decode()
    try:
        return to_json(value).decode()
    except ValueError as error:
        raise TypeError(f"A result must be a JSON value. {error}") from None


def run_call(call: ToolUseBlock, tools: Sequence[Tool], catch_errors: bool = False) -> Json | None:
    """The result block for `call`, or None when the application must answer it."""
    try:
        tool = tool_for(call, tools)
        arguments = arguments_for(call, tool)
        if tool.handler is None:
            return None
        return result_for(call, as_text(tool.handler(**arguments)))
    except ToolError as error:
        return error_for(call, str(error))
    except Exception as error:
        if isinstance(error, BUGS) or not catch_errors:
            raise
        log.exception("The tool %s failed", call.name)
        return error_for(call, "The tool failed. It may work later.")
