import json

import pytest

from tests.fake.bodies import always, body, verdict
from tests.fake.rules.breaks import tool
from tutorial_helpers.fake.parsing import MAX_BYTES, MAX_DEPTH


def send(raw):
    return always().http_client().post("/v1/messages", content=raw)


@pytest.mark.parametrize("raw", [b"", b"{", b"[]", b"\xff", b'{"a": NaN}', b'{"a": "\\ud800"}'])
def test_what_is_not_a_json_object_is_refused(raw):
    assert send(raw).json()["rule"] == "body-is-json"


def test_the_size_limit():
    raw = json.dumps(body()).encode().ljust(MAX_BYTES)
    assert send(raw).status_code == 200
    response = send(raw + b" ")
    assert (response.status_code, response.json()["error"]["type"]) == (413, "request_too_large")


def test_the_nesting_limit_leaves_room_to_check_the_deepest_schema():
    schema = {}
    for _ in range(MAX_DEPTH - 5):  # the body, tools, the tool, its schema and the innermost
        schema = {"items": schema}
    assert verdict(tool(input_schema={"type": "object", "items": schema})) is None
    deeper = tool(input_schema={"type": "object", "items": {"items": schema}})
    assert verdict(deeper) == "nesting-limit"
    assert send(b"[" * 100_000).json()["rule"] == "nesting-limit"
