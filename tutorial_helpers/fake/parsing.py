"""Bytes to a JSON object, within the limits of size and nesting."""

from typing import Any

from pydantic_core import from_json

from .errors import ApiError, Refusal
from .source import Json

MAX_BYTES = 32_000_000
MAX_DEPTH = 64


def parse_body(raw: bytes) -> Json:
    if len(raw) > MAX_BYTES:
        raise ApiError(
            413,
            "request_too_large",
            "Request exceeds the maximum allowed number of bytes.",
            f"A request may hold {MAX_BYTES:,} bytes. Send less, such as a shorter tool result.",
        )
    try:
        body = from_json(raw, allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise _too_deep() from None
        raise Refusal(
            "body-is-json",
            f"The request body is not valid JSON: {error}",
            "Send the request as JSON, for example with http.post(path, json=body).",
        ) from None
    if not isinstance(body, dict):
        raise Refusal(
            "body-is-json",
            "The request body must be a JSON object.",
            "Send a dict with the keys model, max_tokens and messages.",
        )
    if _deeper_than(body, MAX_DEPTH):
        raise _too_deep()
    return body


def _deeper_than(body: Json, limit: int) -> bool:
    level: list[Any] = [body]
    for _ in range(limit):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return False
    return True


def _too_deep() -> Refusal:
    return Refusal(
        "nesting-limit",
        f"The request body is nested more than {MAX_DEPTH} levels deep.",
        "This limit is the fake's own. Flatten the schema or the tool input.",
    )
