"""Chapter 00's exercise."""

from typing import Any

from .exercise import Exercise
from .trial import Trial, expect, gave


def to_fahrenheit(celsius: float) -> float:
    return celsius * 9 / 5 + 32


def judge_to_fahrenheit(answer: Any, trial: Trial) -> None:
    for celsius, fahrenheit in [(0, 32), (25, 77), (14, 57.2)]:
        trial.scenario(f"It is {celsius}°C.")
        got = answer(celsius)
        is_close = isinstance(got, (int, float)) and abs(got - fahrenheit) < 0.01
        expect(is_close, f"the number {fahrenheit}", gave(got))


EXERCISES = [
    Exercise(
        "to_fahrenheit",
        [judge_to_fahrenheit],
        ["Multiply first, then add.", "Replace the ... with return, followed by the formula."],
    )
]
