"""Small builders of requests, and the fake's verdict on them."""

from tutorial_helpers import FakeAPI, Scripted, turn

OLD_VERSION = {"anthropic-version": "2023-06-01"}
WEATHER = {
    "name": "get_weather",
    "description": "The weather in a city.",
    "input_schema": {"type": "object", "properties": {"city": {"type": "string"}}},
}


def user(*blocks):
    return {"role": "user", "content": _blocks(blocks)}


def assistant(*blocks):
    return {"role": "assistant", "content": _blocks(blocks)}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def call(id="a", **fields):
    return {"type": "tool_use", "id": id, "name": "get_weather", "input": {}, **fields}


def result(id="a", **fields):
    return {"type": "tool_result", "tool_use_id": id, "content": "25°C", **fields}


def body(*messages, **fields):
    messages = list(messages) or [user("Hello")]
    return {"model": "claude-haiku-5-5", "max_tokens": 2048, "messages": messages, **fields}


def without(mapping, key):
    return {name: value for name, value in mapping.items() if name != key}


def always(reply=None, faults=()):
    """A fake that gives one reply to every request."""
    return FakeAPI(Scripted(lambda _: reply or turn("Fine.")), faults)


def post(api, request, headers=None, path="/v1/messages"):
    return api.http_client().post(path, json=request, headers=headers)


def verdict(request, headers=None, api=None):
    """The name of the rule that a request breaks, or None."""
    response = post(api or always(), request, headers)
    assert response.status_code in (200, 400), response.text
    return response.json()["rule"] if response.is_error else None


def _blocks(blocks):
    return [text(block) if isinstance(block, str) else block for block in blocks]
