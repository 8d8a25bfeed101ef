"""Chapter 06's exercises."""

from typing import Any

from ..fake.source import Json
from ..taught import error_for, result_for
from ..world import calculator
from .exercise import Exercise
from .trial import Trial, call_of, expect, expect_raises, expect_result, gave


def safe_calculator(call: Any) -> Json:
    try:
        return result_for(call, str(calculator(**call.input)))
    except ZeroDivisionError:
        return error_for(call, "Cannot divide by zero.")
    except ValueError:
        return error_for(call, "Use add, subtract, multiply or divide.")


def judge_safe_calculator(answer: Any, trial: Trial) -> None:
    for a, b, wanted in [(10, 4, "2.5"), (0, 10, "0")]:
        trial.scenario(f"The model divides {a} by {b}.")
        call = call_of("calculator", operation="divide", a=a, b=b)
        text = expect_result(answer(call), call, is_error=False)
        expect(wanted in text, f"the result {wanted}", gave(text))
    trial.scenario("The model divides 10 by 0.")
    call = call_of("calculator", operation="divide", a=10, b=0)
    text = expect_result(answer(call), call, is_error=True)
    expect("zero" in text.lower() or "0" in text, "text that names the zero", gave(text))
    trial.scenario("The model asks for the operation 'power'.")
    call = call_of("calculator", operation="power", a=2, b=3)
    text = expect_result(answer(call), call, is_error=True)
    expect("multiply" in text, "text that lists the operations that exist", gave(text))


def run_lookup(call: Any, fetch: Any) -> Json:
    try:
        report = fetch(call.input["city"])
    except (TimeoutError, ConnectionError):
        return error_for(call, "The weather service is down. Try later.")
    return result_for(call, report or "There is no data for that city.")


def judge_run_lookup(answer: Any, trial: Trial) -> None:
    call = call_of("get_weather", city="Lima")

    def failing(error: Exception) -> Any:
        def fetch(_city: str) -> str:
            raise error

        return answer(call, fetch)

    trial.scenario("The service knows the city.")
    text = expect_result(answer(call, {"Lima": "foggy"}.get), call, is_error=False)
    expect("foggy" in text, "the report that fetch returned", gave(text))
    trial.scenario("The service works, but has no such city.")
    text = expect_result(answer(call, lambda _: None), call, is_error=False)
    expect(text != "None", "words that say there is no data", gave(text))
    trial.scenario("The service times out, and the exception has no text.")
    expect_result(failing(TimeoutError()), call, is_error=True)
    trial.scenario("The connection fails, and the exception holds a password.")
    text = expect_result(failing(ConnectionError("login admin:tulip42")), call, is_error=True)
    expect("tulip42" not in text, "your own words, without the exception's text", gave(text))
    trial.scenario("fetch has a bug.")
    expect_raises(NameError, "the NameError to get through", lambda: failing(NameError("citty")))


EXERCISES = [
    Exercise(
        "safe_calculator",
        [judge_safe_calculator],
        [
            "Put the call to calculator in a try block. What does it raise for each mistake?",
            "Catch ZeroDivisionError and ValueError, and return error_for(call, ...) for each.",
        ],
    ),
    Exercise(
        "run_lookup",
        [judge_run_lookup],
        [
            "There are four outcomes: a report, no data, an outage and a bug.",
            "Catch only (TimeoutError, ConnectionError). None is an ordinary result, in words.",
        ],
    ),
]
