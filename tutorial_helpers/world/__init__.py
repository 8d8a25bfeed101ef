"""The data and definitions behind the sample tools."""

from .calculator import CALCULATOR_TOOL, calculator
from .shop import CANCEL_ORDER, FIND_CUSTOMER, FIND_ORDER, LIST_ORDERS, Shop
from .weather import WEATHER, WEATHER_TOOL, get_weather

__all__ = [
    "CALCULATOR_TOOL",
    "CANCEL_ORDER",
    "FIND_CUSTOMER",
    "FIND_ORDER",
    "LIST_ORDERS",
    "WEATHER",
    "WEATHER_TOOL",
    "Shop",
    "calculator",
    "get_weather",
]
