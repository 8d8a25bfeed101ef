"""A schema goes out in OpenAI's strict form, and the answer comes back in the caller's."""

import json
from typing import Literal

import jsonschema
import pytest
from pydantic import BaseModel, Field

from tests.providers.servers import CITY, WEATHER, ask, strict_server
from tutorial_helpers import Chat, IncompleteReply
from tutorial_helpers.providers import OpenAIChat, OpenAIResponses, Unsupported


class Item(BaseModel):
    name: str
    count: int = 1


class Ticket(BaseModel):
    kind: Literal["ticket"]
    urgency: Literal["low", "high"] = "low"
    main: Item = Field(description="What it is about.")
    others: list[Item] | None = []
    note: str | None = "none given"


class Tree(BaseModel):
    children: list["Tree"] = []


ITEM = {"name": "mug", "count": None}
MUG = Item(name="mug")


@pytest.mark.parametrize("provider", [OpenAIChat, OpenAIResponses])
@pytest.mark.parametrize(
    ("schema", "answer", "data"),
    [
        (CITY, {"city": None}, {}),
        (
            Ticket,
            {"kind": "ticket", "urgency": None, "main": ITEM, "others": [ITEM], "note": None},
            Ticket(kind="ticket", main=MUG, others=[MUG], note=None),
        ),
        (Tree.model_json_schema(), {"children": [{"children": None}]}, {"children": [{}]}),
        ({"type": "array", "items": CITY}, {"value": [{"city": None}]}, [{}]),
        ({"enum": ["yes", "no"]}, {"value": "no"}, "no"),
    ],
)
def test_an_answer_that_fits_what_was_sent_fits_the_schema(provider, schema, answer, data):
    client = strict_server(provider, json.dumps(answer))
    assert Chat(client, model="m").send("?", schema=schema).data == data
    [body] = client.sent
    sent = body["text"]["format"] if "text" in body else body["response_format"]["json_schema"]
    assert sent["strict"] is True
    jsonschema.validate(answer, sent["schema"])


@pytest.mark.parametrize("answer", ["Paris", '{"name": null}'])
def test_a_wrong_answer_stays_wrong(answer):
    with pytest.raises(IncompleteReply, match="invalid"):
        Chat(strict_server(OpenAIChat, answer), model="m").send("?", schema=Item)


@pytest.mark.parametrize(("strict", "expected"), [(True, {}), (False, {"city": None})])
def test_only_a_strict_tool_loses_its_nulls(strict, expected):
    client = strict_server(OpenAIChat, ['{"city": null}'])
    assert ask(client, tools=[{**WEATHER, "strict": strict}]).content[0].input == expected


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"allOf": [CITY, CITY]}, "allOf"),
        ({"type": "object", "additionalProperties": True}, "additionalProperties"),
        ({"$ref": "#/$defs/Gone"}, "Gone"),
        ({"$ref": "other.json"}, "other.json"),
    ],
)
def test_a_schema_with_no_strict_form_is_refused(part, cause):
    schema = {"type": "object", "properties": {"a": part}}
    with pytest.raises(Unsupported, match=cause):
        ask(strict_server(OpenAIChat), tools=[{**WEATHER, "input_schema": schema, "strict": True}])
