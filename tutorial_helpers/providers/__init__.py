"""Clients that take Anthropic-shaped requests and speak another provider's dialect."""

from .deepseek import DeepSeek
from .errors import ProviderError, Unsupported
from .gemini import Gemini
from .grok import Grok
from .openai_chat import OpenAIChat
from .openai_responses import OpenAIResponses

__all__ = [
    "DeepSeek",
    "Gemini",
    "Grok",
    "OpenAIChat",
    "OpenAIResponses",
    "ProviderError",
    "Unsupported",
]
