"""`check`, `hint` and `solution`."""

import traceback
from typing import Any

from ..display.markup import BLUE, GREY, Picture, card, line, mono, note
from ..display.show import draw
from .exercise import Judge, find
from .source_code import is_untouched, solution_code
from .trial import NotYet, Trial, line_budget
from .verdict import CRASHED, NOT_STARTED, NOT_YET, PASSED, Verdict

TURNS_SHOWN = 8


def check(name: str, answer: Any = ...) -> Verdict:
    """Judge an answer by what it does, against scripted models. Never raises."""
    try:
        exercise = find(name)
    except LookupError as error:
        return Verdict(CRASHED, str(error))
    if is_untouched(exercise, answer):
        task = "Mend the program" if exercise.fault else "Replace the ..."
        advice = f'{task} above, run that cell, then run this one. Stuck? Try hint("{name}").'
        return Verdict(NOT_STARTED, advice)
    parts = [_run(judge, answer) for judge in exercise.judges]
    if len(parts) == 1:
        return parts[0]
    passed = sum(part.status == PASSED for part in parts)
    status = PASSED if passed == len(parts) else NOT_YET
    return Verdict(status, f"{passed} of {len(parts)} scenarios passed.", parts=parts)


def hint(name: str, number: int = 1) -> Picture:
    """One of an exercise's hints, from gentle to direct."""
    hints = find(name).hints
    number = min(max(number, 1), len(hints))
    more = f'hint("{name}", {number + 1})' if number < len(hints) else f'solution("{name}")'
    return note(f"Hint {number} of {len(hints)}:", f"{hints[number - 1]}\nFor more: {more}", BLUE)


def solution(name: str) -> Picture:
    """An answer that passes, ready to paste into the exercise's cell."""
    code = solution_source(name)
    return Picture(card(line(mono(code)), GREY), code)


def solution_source(name: str) -> str:
    return solution_code(find(name))


def _run(judge: Judge, answer: Any) -> Verdict:
    trial = Trial()
    namespace = getattr(answer, "__globals__", None)
    try:
        with line_budget(namespace):
            judge(answer, trial)
    except NotYet as failure:
        return _failed(NOT_YET, trial, f"Expected: {failure.expected}\nBut: {failure.happened}")
    except (Exception, SystemExit) as error:
        if getattr(error, "status_code", None) == 400 and trial.api and trial.api.exchanges:
            happened = "Expected: a request that the API accepts\nBut: it was refused"
            return _failed(NOT_YET, trial, happened)
        return _failed(CRASHED, trial, _describe_crash(error, namespace))
    return Verdict(PASSED, " ".join(trial.scenarios) if len(trial.scenarios) == 1 else _list(trial))


def _list(trial: Trial) -> str:
    return "\n  ".join([f"All {len(trial.scenarios)} scenarios:", *trial.scenarios])


def _failed(status: str, trial: Trial, reason: str) -> Verdict:
    scenario = "".join(f"Scenario: {description}\n" for description in trial.scenarios[-1:])
    transcript = [draw(trial.api, TURNS_SHOWN)] if trial.api and trial.api.exchanges else []
    return Verdict(status, scenario + reason, transcript)


def _describe_crash(error: BaseException, namespace: object) -> str:
    """The error, and the last line of the learner's own code on the way to it."""
    steps = traceback.walk_tb(error.__traceback__)
    theirs = traceback.StackSummary.extract(s for s in steps if s[0].f_globals is namespace)
    where = "".join(f"\nIn {at.name}, line {at.lineno}: {at.line}" for at in theirs[-1:])
    return f"{type(error).__name__}: {error}{where}"
