"""Chapter 13's exercises."""

from typing import Any

from ..fake.source import Json
from .exercise import Exercise
from .trial import Trial, expect, expect_equal, gave


def responses_output(result: Json) -> Json:
    prefix = "Error: " if result.get("is_error") else ""
    return {
        "type": "function_call_output",
        "call_id": result["tool_use_id"],
        "output": prefix + result["content"],
    }


def judge_responses_output(answer: Any, trial: Trial) -> None:
    result = {"type": "tool_result", "tool_use_id": "call_7", "content": "6°C, windy"}
    wanted = {"type": "function_call_output", "call_id": "call_7", "output": "6°C, windy"}
    trial.scenario("An ordinary result.")
    expect_equal(answer(dict(result)), wanted)
    trial.scenario("A result whose is_error is False.")
    expect_equal(answer({**result, "is_error": False}), wanted)
    trial.scenario("An error, in a dialect that has no flag for one.")
    got = answer({**result, "content": "Try later.", "is_error": True})
    expect_equal(sorted(got), sorted(wanted), "only these keys")
    says_so = "error" in got["output"].lower() and "Try later." in got["output"]
    expect(says_so, "the text, with the word 'error' added", gave(got["output"]))


def gemini_calls(reply: Json) -> list[tuple[str, Json]]:
    parts = reply["candidates"][0]["content"]["parts"]
    calls = [part["functionCall"] for part in parts if "functionCall" in part]
    return [(call["name"], call.get("args", {})) for call in calls]


def judge_gemini_calls(answer: Any, trial: Trial) -> None:
    def reply(*parts: Json) -> Json:
        content = {"role": "model", "parts": list(parts)}
        return {"candidates": [{"content": content, "finishReason": "STOP"}]}

    cities = [{"city": "Lima"}, {"city": "Oslo"}]
    calls = [{"functionCall": {"name": "get_weather", "args": city}} for city in cities]
    trial.scenario("Text and two calls. The reply ends with STOP all the same.")
    got = answer(reply({"text": "Let me look."}, *calls))
    expect_equal(got, [("get_weather", city) for city in cities])
    trial.scenario("The reply is only text.")
    expect_equal(answer(reply({"text": "Hello!"})), [])
    trial.scenario("A call has no args key.")
    expect_equal(answer(reply({"functionCall": {"name": "get_time"}})), [("get_time", {})])


EXERCISES = [
    Exercise(
        "responses_output",
        [judge_responses_output],
        [
            "tool_use_id becomes call_id, and content becomes output.",
            'is_error may be absent: use result.get("is_error"), and put "Error: " in front.',
        ],
    ),
    Exercise(
        "gemini_calls",
        [judge_gemini_calls],
        [
            'Ignore finishReason. Look in reply["candidates"][0]["content"]["parts"].',
            'Keep the parts that have "functionCall". Its "args" is a dict already, or absent.',
        ],
    ),
]
