"""Short notices to the learner: a displayed output in a notebook, stderr elsewhere."""

import sys
from html import escape

_STYLE = (
    "border-left:4px solid #b8860b;background:#fff8e1;color:#3d2f00;"
    "padding:4px 10px;font-size:0.9em;white-space:pre-wrap"
)


def notify(text: str) -> None:
    ipython = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        print(text, file=sys.stderr)
        return
    from IPython.display import display

    lines = escape(text).split("\n")
    shown, folded = "\n".join(lines[:2]), "\n".join(lines[2:])
    body = f"<details><summary>{shown}</summary>{folded}</details>" if folded else shown
    html = f'<div class="mathjax_ignore" style="{_STYLE}">{body}</div>'
    display({"text/plain": text, "text/html": html}, raw=True)
