import linecache
import sys
from importlib import import_module

import pytest

from tests.exercises.right_answers import IMPORTS, RIGHT
from tests.exercises.wrong_answers import CAPSTONE, WRONG
from tutorial_helpers import check, hint, solution
from tutorial_helpers.exercises.capstone_suite import SCENARIOS
from tutorial_helpers.exercises.checker import solution_source
from tutorial_helpers.exercises.exercise import catalogue

NAMES = list(catalogue())


def run_cell(source, namespace):
    """Run code as a notebook does: its source stays readable."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), namespace)
    return namespace


def edited(name, old="", new=""):
    source = solution_source(name)
    assert old in source
    module = import_module(catalogue()[name].module)
    return run_cell(source.replace(old, new), dict(vars(module)))[name]


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_shown_passes(name):
    assert repr(solution(name)) == solution_source(name)
    verdict = check(name, edited(name))
    assert verdict.status == "passed", verdict


@pytest.mark.parametrize("name", NAMES)
def test_a_differently_written_answer_passes(name):
    verdict = check(name, run_cell(IMPORTS + RIGHT, {})[name])
    assert verdict.status == "passed", verdict


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"), [(name, *edit) for name in NAMES for edit in WRONG[name]]
)
def test_a_wrong_answer_fails_for_its_own_reason(name, old, new, reason):
    verdict = check(name, edited(name, old, new))
    assert verdict.status in ("not yet", "crashed")
    assert reason in repr(verdict)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.__name__)
def test_each_capstone_scenario_catches_a_slip_and_draws_it(scenario):
    old, new, reason = CAPSTONE[scenario.__name__]
    part = check("support", edited("support", old, new)).parts[SCENARIOS.index(scenario)]
    assert part.status != "passed"
    assert reason in part.summary
    assert "assistant (scripted" in repr(part)


@pytest.mark.parametrize("name", [name for name in NAMES if catalogue()[name].fault])
def test_a_broken_program_is_not_started_and_fails_once_touched(name):
    old, new = catalogue()[name].fault
    assert check(name, edited(name, old, new)).status == "not started"
    broken = edited(name, old, new)
    assert check(name, lambda *arguments: broken(*arguments)).status in ("not yet", "crashed")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("answer", [None, 7, "text", [], {"a": 1}, print, int, sys.exit])
def test_a_check_never_raises(name, answer):
    assert check(name, answer).status in ("not yet", "crashed")


def test_a_loop_that_swallows_everything_is_still_stopped():
    source = "def f(client, question):\n while True:\n  try:\n   1 / 0\n  except:\n   pass"
    verdict = check("calculator_loop", run_cell(source, {})["f"])
    assert "round and round" in verdict.summary


def test_a_crash_points_at_the_learners_line():
    verdict = check("to_fahrenheit", edited("to_fahrenheit", "celsius * 9", "celcius * 9"))
    assert verdict.status == "crashed"
    assert "line 2: return celcius * 9 / 5 + 32" in verdict.summary


def test_a_misspelt_name_gets_a_suggestion():
    assert "Try 'round_trip'" in check("roundtrip", print).summary


@pytest.mark.parametrize("name", NAMES)
def test_hints_lead_to_the_solution(name):
    count = len(catalogue()[name].hints)
    assert count in (2, 3)
    assert f'hint("{name}", 2)' in repr(hint(name))
    assert f'solution("{name}")' in repr(hint(name, count))


@pytest.mark.parametrize("name", NAMES)
def test_a_solution_is_shown_without_the_packages_annotations(name):
    assert not any(mark in solution_source(name) for mark in ("->", ": Any", ": Json", "# type"))
