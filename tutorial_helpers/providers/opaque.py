"""Carries what a provider wants back through the history, in one redacted_thinking block.

Inside the adapters such data sits under "kept", on a turn or on one of its blocks. It is filed
by block, so a block that is taken out of the history takes its data with it.
"""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

Json = dict[str, Any]


def pack(owner: str, blocks: list[Json], kept: Json) -> list[Json]:
    """The blocks as Anthropic knows them, after an opaque one if anything is to be kept."""
    by_block = {key: block["kept"] for key, block in _keyed(blocks) if block.get("kept")}
    plain = [{key: value for key, value in block.items() if key != "kept"} for block in blocks]
    if not (kept or by_block):
        return plain
    data = json.dumps({"owner": owner, "turn": kept, "blocks": by_block})
    return [{"type": "redacted_thinking", "data": data}, *plain]


def unpack(owner: str, content: list[Json]) -> tuple[list[Json], Json]:
    """The reverse of `pack`. Anyone else's thinking is dropped."""
    blocks = [b for b in content if b["type"] not in ("thinking", "redacted_thinking")]
    ours = next(filter(None, (_open(owner, block) for block in content)), None)
    kept, by_block = ours or ({}, {})
    return [{**block, "kept": by_block.get(key, {})} for key, block in _keyed(blocks)], kept


def _open(owner: str, block: Json) -> tuple[Json, Json] | None:
    try:
        data = json.loads(block.get("data", ""))
        return (data["turn"], data["blocks"]) if data["owner"] == owner else None
    except (ValueError, TypeError, KeyError):
        return None


def _keyed(blocks: list[Json]) -> Iterator[tuple[str, Json]]:
    texts = count()
    for block in blocks:
        yield block["id"] if block["type"] == "tool_use" else f"text {next(texts)}", block
