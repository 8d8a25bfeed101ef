"""What a check says."""

from dataclasses import dataclass, field

from ..display.markup import AMBER, GREEN, GREY, RED, Picture, note, stack

NOT_STARTED, NOT_YET, CRASHED, PASSED = "not started", "not yet", "crashed", "passed"
_LOOKS = {
    NOT_STARTED: ("○ Not started.", GREY),
    NOT_YET: ("✗ Not yet.", AMBER),
    CRASHED: ("✗ Crashed.", RED),
    PASSED: ("✓ Passed.", GREEN),
}


@dataclass(repr=False)
class Verdict:
    status: str
    summary: str
    details: list[Picture] = field(default_factory=list)
    parts: list["Verdict"] = field(default_factory=list)  # one for each scenario of a suite

    def picture(self) -> Picture:
        title, colour = _LOOKS[self.status]
        parts = (part.picture() for part in self.parts)
        return stack(note(title, self.summary, colour), *self.details, *parts)

    def _repr_html_(self) -> str:
        return self.picture().html

    def __repr__(self) -> str:
        return self.picture().text
