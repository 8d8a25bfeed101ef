"""Chapter 09: two buttons that decide one call, once."""

from collections.abc import Callable
from threading import Lock
from typing import Any

from ipywidgets import Button, HBox

from ..conversation import read_turn, to_data
from ..markup import AMBER, GREY, note
from ..show import draw_error
from .panel import Panel


class ApprovalButtons(Panel):
    """The first click runs `decide(approved)` and shows what it returns. Later ones do nothing."""

    def __init__(self, call: Any, decide: Callable[[bool], object]) -> None:
        self.decide = decide
        self.undecided = Lock()
        self.request = read_turn({"role": "assistant", "content": [to_data(call)]}).blocks[0].text
        self.approve = Button(description="Approve", button_style="success")
        self.deny = Button(description="Deny", button_style="danger")
        super().__init__([HBox([self.approve, self.deny])], "get Approve and Deny buttons.")
        self.approve.on_click(lambda _: self._click(True))
        self.deny.on_click(lambda _: self._click(False))
        self.paint(note("Waiting for you:", self.request, AMBER))

    def _click(self, approved: bool) -> None:
        # Clicks that were already on their way still arrive after a button is disabled.
        if not self.undecided.acquire(blocking=False):
            return
        self.approve.disabled = self.deny.disabled = True
        decision = note("Approved:" if approved else "Denied:", self.request, GREY)
        try:
            self.paint(decision, note("Outcome:", str(self.decide(approved)), GREY))
        except Exception as error:  # Jupyter would hide it in the log console
            self.paint(decision, draw_error(error))
