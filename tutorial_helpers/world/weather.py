"""A made-up weather table, and the definition of the tool that reads it."""

from typing import Any

WEATHER = {
    "Tashkent": "25°C, sunny",
    "Samarkand": "23°C, cloudy",
    "Prague": "14°C, light rain",
    "Lagos": "31°C, humid",
    "Lima": "18°C, foggy",
    "Oslo": "6°C, windy",
}

WEATHER_TOOL: dict[str, Any] = {
    "name": "get_weather",
    "description": "Get the current weather in one city.",
    "input_schema": {
        "type": "object",
        "properties": {"city": {"type": "string", "description": "The city's name"}},
        "required": ["city"],
    },
}


def get_weather(city: str) -> str:
    """Chapter 04."""
    return WEATHER.get(city.title(), f"No weather data for {city}.")
