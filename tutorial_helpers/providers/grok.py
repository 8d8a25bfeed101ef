"""xAI's Grok."""

from .openai_responses import OpenAIResponses


class Grok(OpenAIResponses):
    """Speaks the responses dialect unchanged. Its reasoning goes back to Grok alone."""
