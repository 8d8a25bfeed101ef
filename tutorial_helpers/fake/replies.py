"""Fills in what a source leaves out of a reply."""

import hashlib
import json
from typing import Any

from .canonical import request_key
from .errors import NoReply
from .source import MESSAGES, Answer, Json, Request


def complete(answer: Answer, request: Request) -> Json:
    """The whole reply, labelled with its origin. Ids depend on the request alone."""
    if request.path != MESSAGES:
        field = "modelVersion" if request.path.endswith(":generateContent") else "model"
        return {**answer.body, field: answer.origin.label}
    reply = answer.body
    content = reply.get("content")
    if isinstance(content, str):
        content = [{"type": "text", "text": content}]
    if not isinstance(content, list) or not all(
        isinstance(block, dict) and "type" in block for block in content
    ):
        raise NoReply(
            "The source's reply has no usable content.",
            'A reply looks like {"content": [{"type": "text", "text": "Hello"}]}.',
        )
    seed = reply.get("id") or request_key(request)
    blocks = [_complete_block(block, f"{seed}/{i}") for i, block in enumerate(content)]
    has_calls = any(block["type"] == "tool_use" for block in blocks)
    return {
        "type": "message",
        "role": "assistant",
        "stop_reason": "tool_use" if has_calls else "end_turn",
        "stop_sequence": None,
        **reply,
        "id": reply.get("id") or f"msg_{digest(seed, 24)}",
        "model": answer.origin.label,
        "content": blocks,
        "usage": _complete_usage(reply.get("usage") or {}, request.body, blocks),
    }


def digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def estimate_tokens(value: Any) -> int:
    """About four characters of JSON to a token."""
    return max(1, len(json.dumps(value, ensure_ascii=False)) // 4)


def _complete_block(block: Json, seed: str) -> Json:
    if block["type"] == "tool_use":
        return {"type": "tool_use", "id": f"toolu_{digest(seed, 10)}", "input": {}, **block}
    if block["type"] == "thinking":
        return {"type": "thinking", "thinking": "", "signature": f"sig_{digest(seed, 24)}", **block}
    return block


def _complete_usage(usage: Json, body: Json, blocks: list[Json]) -> Json:
    if "input_tokens" in usage and "output_tokens" in usage:
        return usage
    prompt = [body[part] for part in ("system", "tools", "messages") if part in body]
    return {
        "input_tokens": estimate_tokens(prompt),
        "output_tokens": estimate_tokens(blocks),
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": 0,
        "service_tier": "standard",
        **usage,
    }
