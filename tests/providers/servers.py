"""Scripted stand-ins for the providers, which refuse what each is known to refuse."""

import json
from itertools import takewhile

import httpx

from tutorial_helpers.providers import DeepSeek, Gemini, Grok, OpenAIChat, OpenAIResponses

PROVIDERS = [OpenAIChat, OpenAIResponses, Gemini, DeepSeek, Grok]
QUESTION = [{"role": "user", "content": "Weather?"}]
CITY = {"type": "object", "properties": {"city": {"type": "string"}}}
WEATHER = {"name": "weather", "description": "The weather.", "input_schema": CITY}


def client_for(provider, handle, host="provider.invalid"):
    """An adapter whose `sent` lists the bodies that it has posted."""
    sent = []

    def record(request):
        sent.append(json.loads(request.content))
        return handle(request, sent[-1])

    http = httpx.Client(base_url=f"http://{host}/v1", transport=httpx.MockTransport(record))
    client = provider(http)
    client.sent = sent
    return client


def answering(provider, body, status=200):
    return client_for(provider, lambda *_: httpx.Response(status, json=body))


def ask(client, messages=QUESTION, **arguments):
    return client.messages.create(
        **{"model": "m", "max_tokens": 99, **arguments}, messages=messages
    )


def strict_server(provider, *script, host="provider.invalid"):
    """Each step of `script` is a text, or a list of arguments for calls to `weather`."""
    steps = enumerate(script)
    suffix, check, write = DIALECTS[provider]

    def handle(request, body):
        try:
            assert request.url.path == "/v1" + suffix, "Not found"
            check(body)
        except AssertionError as refusal:
            return httpx.Response(400, json={"error": {"message": str(refusal)}})
        return httpx.Response(200, json=write(*next(steps)))

    return client_for(provider, handle, host)


def chat_reply(n, step, **more):
    if isinstance(step, str):
        return chat_body({"content": step, **more})
    calls = [
        {"id": f"call_{n}_{i}", "function": {"name": "weather", "arguments": arguments}}
        for i, arguments in enumerate(step)
    ]
    return chat_body({"content": None, "tool_calls": calls, **more}, "tool_calls")


def chat_body(message, finish="stop", **more):
    return {"model": "own", "choices": [{"message": message, "finish_reason": finish}], **more}


def deepseek_reply(n, step):
    return chat_reply(n, step, reasoning_content=f"secret{n}")


def responses_reply(n, step):
    items = [{"type": "reasoning", "id": f"rs_{n}", "encrypted_content": f"secret{n}"}]
    if isinstance(step, str):
        parts = [{"type": "output_text", "text": step}]
        items.append({"type": "message", "id": f"item_{n}_0", "content": parts})
    else:
        for i, arguments in enumerate(step):
            ids = {"id": f"item_{n}_{i}", "call_id": f"call_{n}_{i}"}
            items.append(
                {"type": "function_call", **ids, "name": "weather", "arguments": arguments}
            )
    return {"model": "own", "status": "completed", "output": items}


def gemini_reply(n, step):
    if isinstance(step, str):
        return gemini_body([{"text": step, "thoughtSignature": f"secret{n}"}])
    try:
        parts = [{"functionCall": {"name": "weather", "args": json.loads(each)}} for each in step]
    except ValueError:
        detail = f"Malformed function call: weather({step[0]}"
        return gemini_body([], "MALFORMED_FUNCTION_CALL", finishMessage=detail)
    parts[0]["thoughtSignature"] = f"secret{n}"
    return gemini_body(parts)


def gemini_body(parts, finish="STOP", **more):
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": finish, **more}
    return {"modelVersion": "own", "candidates": [candidate]}


def check_strict(schema, root=True):
    assert not root or schema.get("type") == "object", "the root must be an object"
    assert not {"oneOf", "allOf", "default"} & set(schema), "keyword not permitted"
    assert {"type", "anyOf", "$ref"} & set(schema), "schema must have a 'type' key"
    assert "$ref" not in schema or len(schema) == 1, "$ref cannot have keywords"
    if schema.get("type") == "object":
        assert schema.get("additionalProperties") is False, "objects must be closed"
        assert set(schema["required"]) == set(schema["properties"]), "every key is required"
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for each in [*inner, *schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
        check_strict(each, root=False)


def check_openai(body, functions, response_format):
    assert functions or not {"tools", "tool_choice", "parallel_tool_calls"} & set(body), "no tools"
    for holder in [*functions, response_format]:
        if holder.get("strict"):
            check_strict(holder.get("parameters") or holder["schema"])


def check_chat(body):
    functions = [tool["function"] for tool in body.get("tools", [])]
    check_openai(body, functions, body.get("response_format", {}).get("json_schema", {}))
    messages, answered = body["messages"], 0
    for i, message in enumerate(messages):
        calls = message.get("tool_calls", [])
        assert calls or isinstance(message["content"], str), "content must be a string"
        assert all(isinstance(json.loads(c["function"]["arguments"]), dict) for c in calls)
        if calls:
            results = list(takewhile(lambda m: m["role"] == "tool", messages[i + 1 :]))
            assert sorted(m["tool_call_id"] for m in results) == sorted(c["id"] for c in calls)
            answered += len(results)
    assert answered == sum(m["role"] == "tool" for m in messages), "a result without a call"


def check_deepseek(body):
    check_chat(body)
    assert "response_format" not in body, "This response_format type is unavailable now"
    if body.get("thinking") != {"type": "disabled"}:
        assert body.get("tool_choice") in (None, "auto", "none"), "forced in thinking mode"
        assert all("reasoning_content" in m for m in body["messages"] if "tool_calls" in m)


def check_responses(body):
    check_openai(body, body.get("tools", []), body.get("text", {}).get("format", {}))
    items = body["input"]
    calls = [item for item in items if item.get("type") == "function_call"]
    results = [item for item in items if item.get("type") == "function_call_output"]
    assert sorted(c["call_id"] for c in calls) == sorted(r["call_id"] for r in results)
    assert all(isinstance(json.loads(call["arguments"]), dict) for call in calls)
    for item, following in zip(items, [*items[1:], {}], strict=True):
        if item.get("type") == "reasoning":
            wanted = item["id"].replace("rs", "item") + "_0"
            assert following.get("id") == wanted, "reasoning without its required following item"


def check_gemini(body):
    calls = []
    for content in body["contents"]:
        parts = content["parts"]
        assert parts, "parts must not be empty"
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        assert [r["name"] for r in results] == [c["functionCall"]["name"] for c in calls]
        assert len(results) in (0, len(parts)), "results mixed with other parts"
        assert all(isinstance(result["response"], dict) for result in results)
        calls = [part for part in parts if "functionCall" in part]
        assert not calls or calls[0].get("thoughtSignature"), "missing a thought_signature"


DIALECTS = {
    OpenAIChat: ("/chat/completions", check_chat, chat_reply),
    DeepSeek: ("/chat/completions", check_deepseek, deepseek_reply),
    OpenAIResponses: ("/responses", check_responses, responses_reply),
    Grok: ("/responses", check_responses, responses_reply),
    Gemini: ("/models/m:generateContent", check_gemini, gemini_reply),
}
