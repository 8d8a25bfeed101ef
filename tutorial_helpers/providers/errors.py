"""The two ways in which a request to a provider fails."""

from typing import Any


class Unsupported(ValueError):
    """A request that cannot be translated for this provider. Nothing was sent."""


class ProviderError(Exception):
    """The provider sent an error, or something other than a finished reply."""

    def __init__(self, provider: str, status_code: int, message: str, body: Any) -> None:
        super().__init__(provider, status_code, message, body)
        self.provider = provider
        self.status_code = status_code
        self.message = message
        self.body = body

    def __str__(self) -> str:
        return f"{self.provider} answered with HTTP {self.status_code}: {self.message}"
