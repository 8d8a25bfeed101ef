"""Chapter 02: edit a tool definition and see the API's verdict."""

import json

from ipywidgets import Button, Textarea

from ...fake.source import Json
from ..markup import GREY, RED, Picture, card, line, mono, note, stack
from .panel import Panel, verdict_on


class DefinitionLab(Panel):
    def __init__(self, definition: Json) -> None:
        self.original = json.dumps(definition, indent=2, ensure_ascii=False)
        rows = self.original.count("\n") + 2
        self.editor = Textarea(self.original, rows=rows, layout={"width": "98%"})
        self.reset = Button(description="Start again")
        super().__init__([self.editor, self.reset], "edit the definition and see the verdict.")
        self.editor.observe(self._judge, "value")
        self.reset.on_click(lambda _: setattr(self.editor, "value", self.original))
        self._judge()

    def still(self) -> Picture:
        one_line = " ".join(self.editor.value.split())
        return stack(Picture(card(line(mono(one_line)), GREY), one_line), self.picture)

    def _judge(self, _change: object = None) -> None:
        messages = [{"role": "user", "content": "Hello"}]
        try:
            self.paint(verdict_on(tools=[json.loads(self.editor.value)], messages=messages))
        except (ValueError, RecursionError) as error:
            self.paint(note("✗ Not JSON yet:", str(error), RED))
