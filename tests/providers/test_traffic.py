"""The adapters against recordings of the real services.

What a body says is worked out here by searching it, with none of the adapters' code.
"""

import json
from itertools import pairwise

import pytest

from tests.providers.servers import QUESTION, answering, ask
from tests.traffic import rows
from tutorial_helpers.providers import DeepSeek, Gemini, OpenAIChat, OpenAIResponses, ProviderError
from tutorial_helpers.taught import calls_in, result_for, text_of

every_file = pytest.mark.parametrize(
    "name", ["openai_chat", "openai_responses", "gemini", "deepseek"]
)
TOKENS = ("thoughtSignature", "encrypted_content", "reasoning_content", "phase", "namespace")


def provider_of(row):
    if row["url"].endswith("/responses"):
        return OpenAIResponses
    if row["url"].endswith("/completions"):
        return DeepSeek if "deepseek" in row["url"] else OpenAIChat
    return Gemini


def objects(value):
    """Every object in a body, except within arguments and results."""
    if isinstance(value, dict):
        yield value
        value = [inner for key, inner in value.items() if key not in ("args", "response")]
    if isinstance(value, list):
        for inner in value:
            yield from objects(inner)


def output(body):
    return body.get("choices") or body.get("candidates") or body["output"]


def history(body):
    return body.get("messages") or body.get("contents") or body["input"]


def calls(value):
    found = []
    for each in objects(value):
        if call := each.get("functionCall"):
            found.append((call.get("id"), call["name"], call["args"]))
        elif "function" in each or each.get("type") == "function_call":
            call = each.get("function", each)
            call_id = each.get("call_id") or each["id"]
            found.append((call_id, call["name"], json.loads(call["arguments"])))
    return found


def results(value):
    found = []
    for each in objects(value):
        if answer := each.get("functionResponse"):
            found.append((answer.get("id"), answer["response"]))
        elif call_id := each.get("tool_call_id") or "output" in each and each["call_id"]:
            found.append((call_id, each.get("content", each.get("output"))))
    return found


def text(value):
    spoken = [o for o in objects(value) if not o.get("thought")]
    spoken = [o for o in spoken if o.get("type") not in ("reasoning_text", "summary_text")]
    pieces = [o.get("text", o.get("content")) for o in spoken]
    return "".join(piece for piece in pieces if isinstance(piece, str))


def tokens(value):
    """Opaque values. Google's SDK sends signatures back in the URL-safe alphabet."""
    found = [(key, each[key]) for each in objects(value) for key in TOKENS if each.get(key)]
    for each, following in pairwise([*value, {}]):
        if each.get("type") == "reasoning":
            found.append(("id", each["id"]))
            found += [("reasoning_text", part["text"]) for part in each.get("content") or []]
            found += [("following id", following["id"])] if following.get("id") else []
    return {(key, token.replace("-", "+").replace("_", "/")) for key, token in found}


def count(body, *keys):
    usage = body.get("usage") or body["usageMetadata"]
    return sum(each.get(key, 0) for each in objects(usage) for key in keys)


def is_answered(row):
    body = row.get("response")
    return row["status"] == 200 and body and body.get("status") != "queued"


@every_file
def test_every_reply_is_read(name):
    answered = list(filter(is_answered, rows(name)))
    assert len(answered) >= 15
    for row in answered:
        body = row["response"]
        reply = ask(answering(provider_of(row), body))
        expected = calls(output(body))
        assert text_of(reply) == text(output(body))
        for call, (call_id, *rest) in zip(calls_in(reply), expected, strict=True):
            assert [call.name, call.input] == rest
            assert call.id == call_id or (call_id is None and call.id.startswith("made_up_"))
        assert reply.model == body.get("model", body.get("modelVersion"))
        unusual = {"MAX_TOKENS": "max_tokens", "SAFETY": "refusal"}
        usual = "tool_use" if expected else "end_turn"
        assert reply.stop_reason == unusual.get(output(body)[0].get("finishReason"), usual)

        usage = reply.usage
        read, written = usage.cache_read_input_tokens, usage.cache_creation_input_tokens
        prompt = usage.input_tokens + read + written
        assert read == count(body, "cached_tokens", "cachedContentTokenCount")
        assert written == count(body, "cache_write_tokens")
        assert prompt == count(body, "prompt_tokens", "input_tokens", "promptTokenCount")
        assert prompt + usage.output_tokens == count(body, "total_tokens", "totalTokenCount")
        thinking = count(body, "reasoning_tokens", "thoughtsTokenCount")
        assert usage.output_tokens_details.thinking_tokens == thinking


@every_file
def test_every_error_and_queued_reply_is_raised(name):
    failed = [row for row in rows(name) if row.get("response") and not is_answered(row)]
    assert failed
    for row in failed:
        with pytest.raises(ProviderError) as caught:
            ask(answering(provider_of(row), row["response"], row["status"]))
        assert caught.value.status_code == row["status"]
        assert (row["response"]["error"] or {"message": "queued"})["message"] in str(caught.value)


def follow_ups(name):
    """Each reply, with what the next real request added to the history when it went on."""
    for row, following in pairwise(rows(name)):
        if row["path"] != following["path"] or not is_answered(row) or following["status"] != 200:
            continue
        before, after = history(row["request"]), history(following["request"])
        added, said = after[len(before) :], output(row["response"])
        wanted = [call[1:] for call in calls(said)]
        echoed = [call[1:] for call in calls(added)][: len(wanted)]
        if added and after[: len(before)] == before and echoed == wanted:
            yield row, added


def as_block(call, content):
    """Gemini's results are objects. Ours are text, so there an object travels as its JSON."""
    if isinstance(content, str):
        return result_for(call, content)
    return {**result_for(call, json.dumps(content)), "is_error": "error" in content}


@every_file
def test_a_follow_up_carries_what_the_real_one_did(name):
    pairs = list(follow_ups(name))
    assert sum(bool(results(added)) for _, added in pairs) >= 3
    for row, added in pairs:
        client, said = answering(provider_of(row), row["response"]), output(row["response"])
        model = row["response"].get("modelVersion", "m")
        reply = ask(client, model=model)
        by_id = dict(results(added))
        real_calls = calls(added)[: len(calls_in(reply))]
        real_results = [by_id[call[0]] for call in real_calls]
        blocks = list(map(as_block, calls_in(reply), real_results))
        turns = [reply.to_dict(), {"role": "user", "content": blocks or "Go on."}]
        ask(client, [*QUESTION, *json.loads(json.dumps(turns))], model=model)
        ours = history(client.sent[1])[1:]

        # Where Gemini gave no id, the recorded clients made one up. One of them also pairs by
        # the item's id in place of its call_id. We send what the provider issued for pairing.
        ids = [call[0] for call in calls(said)]
        for issued, (real, *_) in zip(ids, real_calls, strict=True):
            assert issued in (real, None) or real.startswith("fc_")
        assert calls(ours) == [(i, *call[1:]) for i, call in zip(ids, real_calls, strict=True)]
        for (call_id, sent), real_id, real in zip(results(ours), ids, real_results, strict=True):
            if isinstance(real, dict):
                sent = json.loads(sent["error" if "error" in real else "result"])
            assert (call_id, sent) == (real_id, real)
        assert tokens(added) & tokens(said) <= tokens(ours)
        assert tokens(ours) == tokens(said)
