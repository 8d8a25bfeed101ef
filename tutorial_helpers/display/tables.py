"""A labelled list of JSON values, for comparing them."""

import json
from collections.abc import Mapping
from typing import Any

from .markup import GREY, Picture, labelled_card, line, mono, stack


def json_table(rows: Mapping[str, Any]) -> Picture:
    texts = {name: json.dumps(value, ensure_ascii=False) for name, value in rows.items()}
    return stack(
        *(
            Picture(labelled_card(name, line(mono(text)), GREY), f"{name}: {text}")
            for name, text in texts.items()
        )
    )
