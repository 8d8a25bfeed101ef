"""Chapter 15: a box to talk to a Chat."""

from collections.abc import Callable
from typing import Any

from ipywidgets import Button, HBox, Text

from ..show import draw, draw_error
from .approval import ApprovalButtons
from .panel import Panel


class ChatBox(Panel):
    """A pending call gets buttons, and `settle(chat, call, approved)` must answer it."""

    def __init__(self, chat: Any, settle: Callable[[Any, Any, bool], None], text: str = "") -> None:
        self.chat, self.settle = chat, settle
        self.entry = Text(text, placeholder="Your message", layout={"width": "70%"})
        self.button = Button(description="Send", button_style="primary")
        self.approvals = HBox()
        super().__init__([], "talk to the assistant.")
        self.children = [self.view, self.approvals, HBox([self.entry, self.button])]
        self.button.on_click(self._submit)
        self.paint(draw(chat))

    def _submit(self, _button: object) -> None:
        text = self.entry.value.strip()
        if text and not self.chat.pending:
            self.entry.value = ""
            if not self._attempt(lambda: self.chat.send(text)):
                self.entry.value = text

    def _decide(self, call: Any, approved: bool) -> None:
        def go_on() -> None:
            self.settle(self.chat, call, approved)
            if not self.chat.pending:
                self.chat.send()

        self._attempt(go_on)

    def _attempt(self, step: Callable[[], object]) -> bool:
        """Run a step, then draw the chat, any error, and buttons for the next pending call."""
        errors = []
        try:
            step()
        except Exception as error:  # Jupyter would hide it in the log console
            errors.append(draw_error(error))
        # While a call is pending, the last turn holds only a placeholder for its result.
        self.paint(draw(self.chat.messages[: -1 if self.chat.pending else None]), *errors)
        self.button.disabled = bool(self.chat.pending)
        self.approvals.children = [self._buttons(call) for call in self.chat.pending[:1]]
        return not errors

    def _buttons(self, call: Any) -> ApprovalButtons:
        return ApprovalButtons(call, lambda approved: self._decide(call, approved))
