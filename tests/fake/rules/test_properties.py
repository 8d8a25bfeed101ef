import json
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fake.bodies import always, post, text, verdict
from tests.fake.rules.breaks import BREAKS
from tests.fake.rules.test_accepted import ACCEPTED
from tests.fake.strategies import conversations, json_values, seeded
from tutorial_helpers import tool_use, turn

# Each edits one round: the assistant's turn, which ends in a call, and the user's, which answers.
EDITS = {
    "call-needs-result": lambda asked, told: told["content"].__setitem__(slice(0, 1), [text("?")]),
    "results-come-first": lambda asked, told: told["content"].insert(0, text("Here:")),
    "result-needs-call": lambda asked, told: told["content"][0].update(tool_use_id="other"),
    "one-result-per-call": lambda asked, told: told["content"].insert(0, told["content"][0]),
    "call-in-assistant-turn": lambda asked, told: asked.update(role="user"),
    "result-in-user-turn": lambda asked, told: told.update(role="assistant"),
    "call-ids-unique": lambda asked, told: asked["content"].append(asked["content"][-1]),
    "call-id-pattern": lambda asked, told: asked["content"][-1].update(id="a.b"),
    "call-input-is-object": lambda asked, told: asked["content"][-1].update(input="{}"),
    "result-content": lambda asked, told: told["content"][0].update(content={"a": 1}),
    "error-needs-content": lambda asked, told: told["content"][0].update(content="", is_error=True),
    "known-role": lambda asked, told: told.update(role="tool"),
    "message-content": lambda asked, told: told.update(content=told["content"][0]),
    "user-turn-not-empty": lambda asked, told: told.update(content=[]),
    "text-not-empty": lambda asked, told: asked["content"].insert(0, text("")),
    "unknown-key": lambda asked, told: asked.update(stop_reason="tool_use"),
}
SAMPLES = [*ACCEPTED.values(), *(request for cases in BREAKS.values() for request, _ in cases)]


@seeded
@given(conversations(), st.booleans())
def test_any_valid_conversation_is_accepted(request, one_block_a_message):
    if one_block_a_message:
        first, *rest = request["messages"]
        split = [{**message, "content": [b]} for message in rest for b in message["content"]]
        request = {**request, "messages": [first, *split]}
    assert verdict(request) is None


@pytest.mark.parametrize("rule", EDITS)
@settings(seeded, max_examples=15)
@given(request=conversations(), data=st.data())
def test_a_single_break_in_any_round_is_refused_by_its_own_rule(rule, request, data):
    messages = request["messages"]
    rounds = [
        i for i in range(1, len(messages)) if messages[i]["content"][-1]["type"] == "tool_use"
    ]
    index = data.draw(st.sampled_from(rounds))
    EDITS[rule](messages[index], messages[index + 1])
    assert verdict(request) == rule


@seeded
@given(json_values)
def test_any_json_gets_a_refusal(value):
    response = always().http_client().post("/v1/messages", content=json.dumps(value))
    assert response.status_code == 400


def places(value):
    """Each container inside a value, with each of its keys."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@settings(seeded, max_examples=500)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_value_in_any_place_gets_a_verdict(sample, data):
    request = json.loads(json.dumps({**sample, "stream": False, "thread": {"type": "create"}}))
    parent, key = data.draw(st.sampled_from(list(places(request))))
    if data.draw(st.booleans()):
        del parent[key]
    else:
        parent[key] = deepcopy(data.draw(json_values))
    api = always(turn({"type": "thinking"}, tool_use("get_weather")))
    assert post(api, request).status_code in (200, 400)
