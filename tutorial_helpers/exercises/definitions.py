"""Judgements of a tool definition, for the chapters that ask for one."""

from typing import Any

from jsonschema import Draft202012Validator

from ..fake.source import Json
from .trial import Trial, expect, expect_equal, gave


def expect_definition(trial: Trial, tool: Any, name: str, properties: set[str]) -> None:
    trial.scenario("The API reads the definition.")
    expect(isinstance(tool, dict), "a dict", gave(tool))
    expect("Ellipsis" not in repr(tool), "every ... filled in", "one is still there")
    trial.send(tools=[tool])
    trial.scenario("A model reads the definition.")
    expect_equal(tool["name"], name, "the name")
    expect(
        len(tool.get("description", "").split()) >= 4,
        "a description of a sentence or more, which says what the tool does",
        gave(tool.get("description", "")),
    )
    expect_described(tool["input_schema"], properties)


def expect_described(schema: Json, properties: set[str]) -> None:
    found = schema.get("properties", {})
    expect_equal(sorted(found), sorted(properties), "these properties")
    for name, about in found.items():
        is_described = isinstance(about, dict) and about.get("description")
        expect(is_described, "a description for each property", f"{name} has none")


def expect_fits(schema: Json, value: Json, why: str) -> None:
    fits = Draft202012Validator(schema).is_valid(value)
    expect(fits, f"the schema to allow {value}: {why}", "it forbids that")


def expect_misfits(schema: Json, value: Json, why: str) -> None:
    fits = Draft202012Validator(schema).is_valid(value)
    expect(not fits, f"the schema to forbid {value}: {why}", "it allows that")
