"""A reply as the sequence of server-sent events that would have carried it."""

import json
from collections.abc import Iterable, Iterator

from .source import Json

FRAGMENT = 12  # characters: short enough to break inside keys and values


def events(reply: Json) -> Iterator[Json]:
    ending = {k: reply[k] for k in ("stop_reason", "stop_sequence", "stop_details") if k in reply}
    opening = {**reply, **dict.fromkeys(ending), "content": []}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(reply["content"]):
        start, deltas = _split(block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": ending, "usage": reply["usage"]}
    yield {"type": "message_stop"}


def encode(sequence: Iterable[Json]) -> bytes:
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in sequence).encode()


def _split(block: Json) -> tuple[Json, list[Json]]:
    """The block as it starts, and the deltas that complete it."""
    match block:
        case {"type": "text", "text": str(text)}:
            return {**block, "text": ""}, _deltas("text_delta", "text", text)
        case {"type": "thinking", "thinking": str(text), "signature": signature}:
            signed = {"type": "signature_delta", "signature": signature}
            deltas = [*_deltas("thinking_delta", "thinking", text), signed]
            return {**block, "thinking": "", "signature": ""}, deltas
        case {"type": "tool_use", "input": arguments}:
            text = json.dumps(arguments, ensure_ascii=False) if arguments else ""
            first = {"type": "input_json_delta", "partial_json": ""}
            return {**block, "input": {}}, [first, *_deltas(first["type"], "partial_json", text)]
    return block, []


def _deltas(kind: str, field: str, text: str) -> list[Json]:
    return [{"type": kind, field: text[i : i + FRAGMENT]} for i in range(0, len(text), FRAGMENT)]
