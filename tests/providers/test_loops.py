"""The taught loop and Chat, unchanged, on every provider."""

import json
from itertools import permutations

import httpx
import pytest

from tests.providers.servers import (
    CITY,
    DIALECTS,
    PROVIDERS,
    WEATHER,
    ask,
    client_for,
    strict_server,
)
from tutorial_helpers import Chat, FakeAPI, IncompleteReply, Scripted, Tool, ToolError
from tutorial_helpers.providers import DeepSeek, Gemini, OpenAIChat, OpenAIResponses
from tutorial_helpers.taught import run_loop
from tutorial_helpers.taught.tool import run_call

PARIS, ATLANTIS = '{"city": "Paris"}', '{"city": "Atlantis"}'
every_provider = pytest.mark.parametrize("provider", PROVIDERS)


def weather_tool(asked):
    def weather(city="home"):
        asked.append(city)
        if city == "Atlantis":
            raise ToolError("No such city.")
        return "18 °C"

    return Tool("weather", "The weather.", CITY, weather)


def with_loop(client, tool):
    return run_loop(client, "Weather?", [WEATHER], lambda call: run_call(call, [tool]), model="m")


def with_chat(client, tool):
    return Chat(client, model="m", tools=[tool]).send("Weather?").text


def results_in(body):
    """Each result of a request, with Gemini's error key spelt as the others spell an error."""
    if "contents" in body:
        parts = [part for content in body["contents"] for part in content["parts"]]
        found = [p["functionResponse"]["response"] for p in parts if "functionResponse" in p]
        return [f"Error: {r['error']}" if "error" in r else r["result"] for r in found]
    if "input" in body:
        return [item["output"] for item in body["input"] if "output" in item]
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


@every_provider
@pytest.mark.parametrize("run", [with_loop, with_chat])
def test_parallel_calls_an_error_and_a_second_round(provider, run):
    client, asked = strict_server(provider, [PARIS, ATLANTIS], ["{}"], "Mild."), []
    assert run(client, weather_tool(asked)) == "Mild."
    assert asked == ["Paris", "Atlantis", "home"]
    assert results_in(client.sent[-1]) == ["18 °C", "Error: No such city.", "18 °C"]
    last = json.dumps(client.sent[-1])
    assert [last.count(f"secret{n}") for n in (0, 1)] == [provider is not OpenAIChat] * 2
    assert "made_up" not in last


@every_provider
@pytest.mark.parametrize("run", [with_loop, with_chat])
def test_malformed_arguments_come_back_as_an_error(provider, run):
    client, asked = strict_server(provider, ['{"city": "Par'], [PARIS], "Mild."), []
    assert run(client, weather_tool(asked)) == "Mild."
    assert asked == ["Paris"]
    [result] = results_in(client.sent[1])
    assert result.startswith("Error:") and "JSON" in result


@every_provider
@pytest.mark.parametrize("run", [with_loop, with_chat])
def test_a_cut_off_call_does_not_run(provider, run):
    body = DIALECTS[provider][2](0, [PARIS])
    for part in body.get("choices") or body.get("candidates") or [body]:
        part.update(finish_reason="length", finishReason="MAX_TOKENS", status="incomplete")
    client, asked = client_for(provider, lambda *_: httpx.Response(200, json=body)), []
    with pytest.raises(IncompleteReply, match="max_tokens"):
        run(client, weather_tool(asked))
    assert asked == []


def saved_history(provider, **options):
    client = strict_server(provider, [PARIS, ATLANTIS], "Mild.", **options)
    chat = Chat(client, model="m", tools=[weather_tool([])])
    chat.send("Weather?")
    return [*json.loads(json.dumps(chat.messages)), {"role": "user", "content": "Thanks."}]


@pytest.mark.parametrize("provider", PROVIDERS[1:])
def test_reasoning_survives_json_and_a_new_adapter(provider):
    client = strict_server(provider, "Welcome.")
    ask(client, saved_history(provider), tools=[WEATHER])
    assert "secret0" in json.dumps(client.sent) and "secret1" in json.dumps(client.sent)


@pytest.mark.parametrize(("first", "second"), list(permutations(PROVIDERS, 2)))
def test_a_history_moves_to_another_provider_without_its_reasoning(first, second):
    client = strict_server(second, "Welcome.")
    ask(client, saved_history(first), tools=[WEATHER])
    assert results_in(client.sent[0]) == ["18 °C", "Error: No such city."]
    assert "secret" not in json.dumps(client.sent)


def test_one_dialect_on_another_host_is_another_provider():
    client = strict_server(OpenAIResponses, "Welcome.")
    ask(client, saved_history(OpenAIResponses, host="other.invalid"))
    assert "secret" not in json.dumps(client.sent)


@every_provider
def test_a_call_removed_from_the_history_leaves_a_valid_request(provider):
    history = saved_history(provider)
    gone = history[2]["content"].pop(0)["tool_use_id"]
    history[1]["content"] = [b for b in history[1]["content"] if b.get("id") != gone]
    client = strict_server(provider, "Welcome.")
    ask(client, history)
    assert results_in(client.sent[0]) == ["Error: No such city."]


@pytest.mark.parametrize("provider", [OpenAIChat, OpenAIResponses, Gemini])
def test_a_response_schema_together_with_tools(provider):
    chat = Chat(strict_server(provider, [PARIS], PARIS), model="m", tools=[weather_tool([])])
    assert chat.send("Weather?", schema=CITY).data == {"city": "Paris"}


def test_deepseek_thinks_again_after_a_forced_call():
    client = strict_server(DeepSeek, [PARIS], "Mild.")
    Chat(client, model="m", tools=[weather_tool([])]).send("Weather?", tool_choice={"type": "any"})
    assert [body.get("thinking") for body in client.sent] == [{"type": "disabled"}, None]


@every_provider
def test_through_the_fake_the_same_run_sends_the_same_requests(provider):
    write = DIALECTS[provider][2]
    api = FakeAPI(Scripted([write(0, [PARIS, ATLANTIS]), write(1, "Mild.")]))
    client = provider(api.http_client("/v1"))
    assert [with_loop(client, weather_tool([])) for _ in range(2)] == ["Mild."] * 2
    assert api.exchanges[:2] == api.exchanges[2:]
    assert ask(client).model == "scripted" and client.http.fake_api is api
