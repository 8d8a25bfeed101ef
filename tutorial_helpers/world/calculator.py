"""The calculator, and its definition, which chapter 02 sets as an exercise."""

from typing import Any

CALCULATOR_TOOL: dict[str, Any] = {
    "name": "calculator",
    "description": "Do exact arithmetic on two numbers.",
    "input_schema": {
        "type": "object",
        "properties": {
            "operation": {
                "type": "string",
                "enum": ["add", "subtract", "multiply", "divide"],
                "description": "What to do with a and b",
            },
            "a": {"type": "number", "description": "The first number"},
            "b": {"type": "number", "description": "The second number"},
        },
        "required": ["operation", "a", "b"],
    },
}


def calculator(operation: str, a: float, b: float) -> float:
    """Chapter 05."""
    if operation == "add":
        return a + b
    if operation == "subtract":
        return a - b
    if operation == "multiply":
        return a * b
    if operation == "divide":
        return a / b
    raise ValueError(f"Unknown operation: {operation}")
