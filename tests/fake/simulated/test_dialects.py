import json

import pytest

from tests.fake.simulated.asking import post
from tutorial_helpers.world.weather import WEATHER_TOOL

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
FUNCTION = {"name": "get_weather", "parameters": WEATHER_TOOL["input_schema"]}
QUESTION = {"role": "user", "content": "weather in são paulo"}


def test_a_round_trip_in_the_chat_dialect():
    body = {"messages": [QUESTION], "tools": [{"type": "function", "function": FUNCTION}]}
    (choice,) = post(body, CHAT)[1]["choices"]
    (call,) = choice["message"]["tool_calls"]
    assert choice["finish_reason"] == "tool_calls"
    assert json.loads(call["function"]["arguments"]) == {"city": "São Paulo"}

    result = {"role": "tool", "tool_call_id": call["id"], "content": "30°C"}
    reply = post({**body, "messages": [QUESTION, choice["message"], result]}, CHAT)[1]
    assert (reply["model"], reply["choices"][0]["finish_reason"]) == ("simulated", "stop")
    assert "30°C" in reply["choices"][0]["message"]["content"]


def test_a_round_trip_in_the_responses_dialect():
    body = {"input": QUESTION["content"], "tools": [{"type": "function", **FUNCTION}]}
    (call,) = post(body, RESPONSES)[1]["output"]
    assert json.loads(call["arguments"]) == {"city": "São Paulo"}

    result = {"type": "function_call_output", "call_id": call["call_id"], "output": "30°C"}
    (message,) = post({**body, "input": [QUESTION, call, result]}, RESPONSES)[1]["output"]
    assert "30°C" in message["content"][0]["text"]


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ({}, "stop"),
        ({"tool_choice": "required"}, "tool_calls"),
        ({"tool_choice": {"type": "function", "function": {"name": "get_weather"}}}, "tool_calls"),
        ({"max_completion_tokens": 1}, "length"),
    ],
)
def test_options_carry_over(option, reason):
    tools = [{"type": "function", "function": FUNCTION}]
    body = {"messages": [{"role": "user", "content": "Hello"}], "tools": tools, **option}
    assert post(body, CHAT)[1]["choices"][0]["finish_reason"] == reason


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/v1beta/models/m:generateContent", {"contents": []}, "does not speak"),
        (CHAT, {"messages": [QUESTION], "stream": True}, "does not stream"),
        (CHAT, {"input": "Hello"}, "not a valid request"),
        (RESPONSES, {"input": [3]}, "not a valid request"),
    ],
)
def test_what_it_cannot_read_is_named(path, body, cause):
    status, reply = post(body, path)
    assert status == 424
    assert cause in reply["error"]["message"]
