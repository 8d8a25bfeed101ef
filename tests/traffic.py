"""Recorded exchanges with the real APIs, from an optional folder beside the checkout."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "traffic"


def rows(name):
    """The exchanges in `name`.jsonl. Skips the calling test where the file is absent."""
    path = FOLDER / f"{name}.jsonl"
    if not path.is_file():
        reason = f"needs the optional recordings in ../shared/traffic/{path.name}"
        pytest.skip(reason, allow_module_level=True)
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
