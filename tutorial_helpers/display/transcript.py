"""Draws turns. Pairs are numbered and problems are named, so colour is never the only sign."""

from .conversation import Block, Turn
from .markup import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    PAIR_COLOURS,
    RED,
    Picture,
    badge,
    labelled_card,
    line,
    mono,
    plain,
    stack,
)

FOLD_AFTER = 500  # characters of a block that show before the rest is folded away
ID_STYLE = "opacity:0.75;white-space:nowrap;margin-left:0.8em"
ROLE_COLOURS = {"user": BLUE, "assistant": GREEN, "system": GREY}


def draw_turns(turns: list[Turn]) -> Picture:
    return stack(*map(_draw_turn, turns))


def _draw_turn(turn: Turn) -> Picture:
    blocks = [_draw_block(block) for block in turn.blocks] or [Picture("<i>(empty)</i>", "(empty)")]
    footer = " · ".join(filter(None, [turn.source, turn.detail]))
    body = "".join(block.html for block in blocks)
    if footer:
        body += f'<div style="opacity:0.75;font-style:italic">{plain(footer)}</div>'
    heading = f"{turn.role} ({footer})" if footer else turn.role
    text = "\n  ".join([heading, *(block.text for block in blocks)])
    return Picture(labelled_card(turn.role, body, ROLE_COLOURS.get(turn.role, AMBER)), text)


def _draw_block(block: Block) -> Picture:
    shown, folded = block.text[:FOLD_AFTER], block.text[FOLD_AFTER:]
    if block.kind == "text":
        html, text = plain(shown), block.text
    elif block.kind in ("thinking", "other"):
        html, text = f"{badge(block.kind, GREY)} {plain(shown)}", f"[{block.kind}] {block.text}"
    else:
        label = f"{'call' if block.kind == 'call' else 'result'} {block.pair or '?'}"
        colour = PAIR_COLOURS[(block.pair - 1) % len(PAIR_COLOURS)] if block.pair else RED
        flag = "is_error " if block.kind == "error" else ""
        html = (
            f"{badge(label, colour)} {flag and badge(flag.strip(), RED) + ' '}{mono(shown)} "
            f'<span style="{ID_STYLE}">{plain(block.id[:40])}</span>'
        )
        text = f"[{label}, {block.id}] {flag}{block.text}"
    if folded:
        summary = f"<summary>{len(folded):,} more characters</summary>"
        html += f"<details>{summary}{plain(folded)}</details>"
    if block.problem:
        html += f" {badge('✗ ' + block.problem, RED)}"
        text += f"  ✗ {block.problem}"
    return Picture(line(html), text)
