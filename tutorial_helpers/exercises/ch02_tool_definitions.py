"""Chapter 02's exercises."""

from typing import Any

from .definitions import expect_definition, expect_fits, expect_misfits
from .exercise import Exercise
from .trial import Trial, expect

calculator_tool = {
    "name": "calculator",
    "description": "Do exact arithmetic on two numbers. Use it for any sum.",
    "input_schema": {
        "type": "object",
        "properties": {
            "operation": {
                "type": "string",
                "description": "One of: add, subtract, multiply, divide",
            },
            "a": {"type": "number", "description": "The first number"},
            "b": {"type": "number", "description": "The second number"},
        },
        "required": ["operation", "a", "b"],
    },
}


def judge_calculator_tool(answer: Any, trial: Trial) -> None:
    expect_definition(trial, answer, "calculator", {"operation", "a", "b"})
    for operation in ("add", "subtract", "multiply", "divide"):
        named = operation in repr(answer).lower()
        expect(named, "the four operations named for the model", f"{operation} is not mentioned")
    trial.scenario("Some arguments are held against the schema.")
    schema, good = answer["input_schema"], {"operation": "add", "a": 2.5, "b": 0.5}
    expect_fits(schema, good, "the operation is a string, and numbers may have decimals")
    for name in good:
        wrong_type = {**good, name: 1 if name == "operation" else "two"}
        expect_misfits(schema, wrong_type, f"{name} has the wrong type")
        without = {key: value for key, value in good.items() if key != name}
        expect_misfits(schema, without, f"{name} is required")


forecast_tool = {
    "name": "get_forecast",
    "description": (
        "Get the forecast for a city. Use it for questions about coming "
        "days. Do not use it for the weather right now."
    ),
    "input_schema": {
        "type": "object",
        "properties": {
            "city": {"type": "string", "description": "The city's name"},
            "days": {"type": "integer", "description": "Days ahead; default 1"},
        },
        "required": ["city"],
    },
}


def judge_forecast_tool(answer: Any, trial: Trial) -> None:
    expect_definition(trial, answer, "get_forecast", {"city", "days"})
    trial.scenario("Some arguments are held against the schema.")
    schema = answer["input_schema"]
    expect_fits(schema, {"city": "Oslo", "days": 3}, "city is a string and days a whole number")
    expect_fits(schema, {"city": "Oslo"}, "days is optional")
    expect_misfits(schema, {"days": 3}, "city is required")
    expect_misfits(schema, {"city": "Oslo", "days": 1.5}, "days is a whole number")


EXERCISES = [
    Exercise(
        "calculator_tool",
        [judge_calculator_tool],
        [
            "Copy weather_tool, and give it three properties in place of one.",
            'a and b have the type "number". List all three names under "required".',
            "The model cannot see your code: name the four operations in a description.",
        ],
    ),
    Exercise(
        "forecast_tool",
        [judge_forecast_tool],
        [
            'An optional argument is in "properties", but not in "required".',
            'JSON Schema calls a whole number "integer".',
        ],
    ),
]
