"""Chapter 05: step through a client's last conversation, one turn at a time."""

from typing import Any

from ipywidgets import Button, HBox

from ..conversation import Turn
from ..markup import AMBER, Picture, note, stack
from ..show import exchange_turns
from ..transcript import draw_turns
from .panel import Panel


class Stepper(Panel):
    def __init__(self, client: Any) -> None:
        exchanges = client.fake_api.exchanges
        if not exchanges:
            raise ValueError("This client has sent no request yet. Run the loop first.")
        self.turns = exchange_turns(exchanges[-1], exchanges)
        self.step = 1
        self.back, self.next = Button(description="Back"), Button(description="Next")
        super().__init__([HBox([self.back, self.next])], "step through the loop.")
        self.back.on_click(lambda _: self._go_to(self.step - 1))
        self.next.on_click(lambda _: self._go_to(self.step + 1))
        self._go_to(1)

    def still(self) -> Picture:
        return stack(*map(self._caption, range(1, len(self.turns) + 1)))

    def _go_to(self, step: int) -> None:
        self.step = min(max(step, 1), len(self.turns))
        self.back.disabled = self.step == 1
        self.next.disabled = self.step == len(self.turns)
        self.paint(self._caption(self.step), draw_turns(self.turns[: self.step]))

    def _caption(self, step: int) -> Picture:
        return note(f"Step {step} of {len(self.turns)}:", _narrate(self.turns[step - 1]), AMBER)


def _narrate(turn: Turn) -> str:
    calls = [block.text for block in turn.blocks if block.kind == "call"]
    results = [block.text for block in turn.blocks if block.kind in ("result", "error")]
    if calls:
        return f"the model asks for {' and '.join(calls)}, so the loop goes on."
    if results:
        return f"your code gets {' and '.join(results)}, and sends the whole history again."
    if turn.role == "assistant":
        return "the reply holds no call, so the loop ends."
    return f"your code sends the {'system prompt' if turn.role == 'system' else 'question'}."
