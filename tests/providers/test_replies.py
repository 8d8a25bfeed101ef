"""Replies off the common path: quirks, cut-offs, refusals and errors."""

import json

import httpx
import pytest

from tests.providers.servers import (
    PROVIDERS,
    QUESTION,
    answering,
    ask,
    chat_body,
    chat_reply,
    client_for,
    gemini_body,
    responses_reply,
)
from tutorial_helpers.providers import Gemini, OpenAIChat, OpenAIResponses, ProviderError
from tutorial_helpers.taught import calls_in, result_for, text_of

REASONING = {"type": "reasoning", "id": "rs_1", "encrypted_content": "secret"}
AT_THE_LIMIT = {"output": [], "max_output_tokens": 3, "usage": {"output_tokens": 3}}
GEMINI_CALL = {"functionCall": {"name": "weather"}}


def message_item(**part):
    return {"type": "message", "id": "msg_1", "content": [part]}


def incomplete(reason, *items):
    return {"status": "incomplete", "incomplete_details": {"reason": reason}, "output": items}


def continued(history, reply):
    results = [result_for(call, "18") for call in calls_in(reply)]
    return [*history, reply.to_param(), {"role": "user", "content": results or "Go on."}]


def follow_up(provider, body):
    client = answering(provider, body)
    ask(client, continued(QUESTION, ask(client)))
    return client.sent[1]


@pytest.mark.parametrize("raw", ['{"a":', "[1]", '"a"', "null", "{}{}", '{"a":NaN}', '{"a":1e999}'])
def test_anything_but_a_json_object_is_marked(raw):
    for provider, write in [(OpenAIChat, chat_reply), (OpenAIResponses, responses_reply)]:
        assert ask(answering(provider, write(0, [raw]))).content[-1].input == {"INVALID_JSON": raw}


@pytest.mark.parametrize(("raw", "parsed"), [("", {}), (" ", {}), (None, {}), ({"a": 1}, {"a": 1})])
def test_absent_or_already_parsed_arguments(raw, parsed):
    assert ask(answering(OpenAIChat, chat_reply(0, [raw]))).content[0].input == parsed


def chat_calls(*ids):
    return chat_body({"tool_calls": [{"id": each, "function": {"name": "f"}} for each in ids]})


@pytest.mark.parametrize(
    ("provider", "body"),
    [(OpenAIChat, chat_calls("", None)), (Gemini, gemini_body([GEMINI_CALL] * 2))],
)
def test_made_up_ids_are_unique_in_a_conversation(provider, body):
    history, ids = QUESTION, []
    for _ in range(2):
        reply = ask(answering(provider, body), history)
        assert reply.stop_reason == "tool_use"
        ids += [call.id for call in calls_in(reply)]
        history = continued(history, reply)
    assert ids == ["made_up_1", "made_up_2", "made_up_3", "made_up_4"]


def test_an_id_used_twice_in_one_reply_is_replaced():
    reply = ask(answering(OpenAIChat, chat_calls("a", "a")))
    assert [call.id for call in reply.content] == ["a", "made_up_1"]


def test_gemini_gets_back_the_ids_that_it_issued_and_no_others():
    body = gemini_body([{"functionCall": {"name": "weather", "id": "own"}}, GEMINI_CALL])
    _, calls, results = follow_up(Gemini, body)["contents"]
    assert [part["functionCall"].get("id") for part in calls["parts"]] == ["own", None]
    assert [part["functionResponse"].get("id") for part in results["parts"]] == ["own", None]


@pytest.mark.parametrize(
    ("provider", "body", "reason", "text"),
    [
        (OpenAIChat, chat_body({"content": "It"}, "length"), "max_tokens", "It"),
        (OpenAIChat, chat_body({"content": None, "refusal": "No."}), "refusal", "No."),
        (OpenAIChat, chat_body(None, "content_filter"), "refusal", ""),
        (OpenAIChat, chat_body({"content": ""}, "tool_calls"), "end_turn", ""),
        (OpenAIChat, chat_body({"content": "Hi", "tool_calls": None}, "eos"), "end_turn", "Hi"),
        (OpenAIResponses, incomplete("max_output_tokens", REASONING), "max_tokens", ""),
        (OpenAIResponses, AT_THE_LIMIT, "max_tokens", ""),
        (OpenAIResponses, incomplete("content_filter"), "refusal", ""),
        (OpenAIResponses, {"output": [message_item(refusal="No.")]}, "refusal", "No."),
        (Gemini, gemini_body([GEMINI_CALL], "MAX_TOKENS"), "max_tokens", ""),
        (Gemini, gemini_body([{"text": "It"}], "RECITATION"), "refusal", "It"),
        (Gemini, {"promptFeedback": {"blockReason": "OTHER"}}, "refusal", ""),
    ],
)
def test_stop_reasons(provider, body, reason, text):
    reply = ask(answering(provider, body))
    assert (reply.stop_reason, text_of(reply)) == (reason, text)
    assert (reply.stop_details is not None) == (reason == "refusal")


def test_content_as_a_list_of_parts():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    parts = [thinking, {"type": "text", "text": "It is "}, {"type": "text", "text": "mild."}]
    assert text_of(ask(answering(OpenAIChat, chat_body({"content": parts})))) == "It is mild."


def test_a_compatible_server_gets_its_reasoning_back():
    details, extra = [{"data": "a"}], {"google": {"thought_signature": "b"}}
    call = {"id": "c", "function": {"name": "f"}, "extra_content": extra}
    body = chat_body({"reasoning_details": details, "tool_calls": [call]})
    turn = follow_up(OpenAIChat, body)["messages"][1]
    assert (turn["reasoning_details"], turn["tool_calls"][0]["extra_content"]) == (details, extra)


def test_unknown_items_go_back_in_place_but_reasoning_never_goes_last():
    before, after = {"type": "new_thing", "id": "a"}, {"type": "compaction", "id": "b"}
    items = [{**REASONING, "status": None}, before, message_item(text="Hi"), after, REASONING]
    first, second, message, last = follow_up(OpenAIResponses, {"output": items})["input"][1:-1]
    assert (first, second, message["id"], last) == (REASONING, before, "msg_1", after)


def test_a_reply_cut_off_while_reasoning_is_not_sent_back():
    body = follow_up(OpenAIResponses, incomplete("max_output_tokens", REASONING))
    assert "secret" not in json.dumps(body)


def test_gemini_gets_thoughts_and_unknown_parts_back_in_place():
    parts = [
        {"text": "Hm.", "thought": True},
        {"executableCode": {"code": "1"}},
        {"text": "Mild."},
        {"text": "", "thoughtSignature": "secret"},
    ]
    assert text_of(ask(answering(Gemini, gemini_body(parts)))) == "Mild."
    assert follow_up(Gemini, gemini_body(parts))["contents"][1]["parts"] == parts


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (None, (0, 0, 0)),
        ({"prompt_tokens": 9, "completion_tokens": None, "prompt_tokens_details": None}, (9, 0, 0)),
        ({"prompt_tokens": 9, "completion_tokens": 2, "prompt_cache_hit_tokens": 5}, (4, 5, 2)),
        ({"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 31}, (9, 0, 22)),
    ],
)
def test_usage_of_compatible_servers(usage, expected):
    got = ask(answering(OpenAIChat, chat_body({"content": "Hi"}, usage=usage))).usage
    assert (got.input_tokens, got.cache_read_input_tokens, got.output_tokens) == expected


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("status", "body"),
    [
        (401, {"error": {"message": "Bad key"}}),
        (400, {"code": "invalid", "error": "Bad key"}),
        (400, [{"error": {"message": "Bad key"}}]),
        (403, {"message": "Bad key"}),
        (200, {"error": {"message": "Bad key"}}),
    ],
)
def test_an_error_keeps_its_status_and_message(provider, status, body):
    with pytest.raises(ProviderError, match=f"{provider.__name__}.*{status}: Bad key") as caught:
        ask(answering(provider, body, status))
    error = caught.value
    assert (error.status_code, error.message, error.body) == (status, "Bad key", body)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("status", [200, 302, 502])
@pytest.mark.parametrize("page", ["<p>Sign in</p>", '{"detail": "Sign in"}'])
def test_something_other_than_a_reply_is_quoted(provider, status, page):
    with pytest.raises(ProviderError, match="Sign in"):
        ask(client_for(provider, lambda *_: httpx.Response(status, text=page)))


@pytest.mark.parametrize(
    ("provider", "body", "cause"),
    [
        (OpenAIChat, chat_body({"content": "It"}, "insufficient_system_resource"), "insufficient"),
        (OpenAIChat, chat_body(None), "no message"),
        (OpenAIResponses, {"status": "cancelled", "output": []}, "cancelled"),
        (Gemini, gemini_body([], "UNEXPECTED_TOOL_CALL"), "UNEXPECTED_TOOL_CALL"),
    ],
)
def test_an_unfinished_reply_is_not_an_answer(provider, body, cause):
    with pytest.raises(ProviderError, match=cause):
        ask(answering(provider, body))
