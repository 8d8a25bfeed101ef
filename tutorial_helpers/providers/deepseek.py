"""DeepSeek's chat endpoint: OpenAI's chat dialect, with thinking on by default."""

import httpx

from .errors import Unsupported
from .opaque import Json
from .openai_chat import OpenAIChat
from .request import Request


class DeepSeek(OpenAIChat):
    def __init__(self, http: httpx.Client, *, extra_body: Json | None = None) -> None:
        super().__init__(http, extra_body=extra_body, max_tokens_field="max_tokens")

    def write(self, request: Request) -> tuple[str, Json]:
        if request.schema is not None:
            raise Unsupported(
                "DeepSeek's chat endpoint takes no response schema. Force a tool that has "
                "the schema, or reach its responses endpoint with OpenAIResponses(http)."
            )
        if request.one_call_at_most:
            raise Unsupported("DeepSeek has no setting for disable_parallel_tool_use.")
        path, body = super().write(request)
        if request.tool_choice.get("type") in ("any", "tool"):
            if request.model == "deepseek-reasoner":
                raise Unsupported(
                    "DeepSeek refuses a forced tool_choice in thinking mode, "
                    "which is what deepseek-reasoner names. Choose another model."
                )
            body["thinking"] = {"type": "disabled"}
        for message in body["messages"]:
            if message["role"] == "assistant":
                message.setdefault("reasoning_content", "")  # required, but it may be empty
        return path, body
