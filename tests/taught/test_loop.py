import pytest

from tutorial_helpers import FakeAPI, IncompleteReply, Scripted, TooManyRounds, tool_use, turn
from tutorial_helpers.taught import result_for, run_loop
from tutorial_helpers.world import WEATHER_TOOL

OSLO = tool_use("get_weather", city="Oslo")


def run(api, ran, **options):
    def run_tool(call):
        ran.append(call.id)
        return result_for(call, "windy")

    return run_loop(api.sdk_client(), "Go", [WEATHER_TOOL], run_tool, **options)


def test_every_call_is_answered_and_text_is_found_by_type():
    ran, thinking = [], {"type": "thinking"}
    api = FakeAPI(Scripted([turn(thinking, OSLO, OSLO), turn(thinking, "Windy.")]))
    assert run(api, ran) == "Windy."
    assert len(set(ran)) == 2


def test_half_a_call_is_neither_run_nor_retried():
    ran, api = [], FakeAPI(Scripted([turn(OSLO)]), faults=["cut"])
    with pytest.raises(IncompleteReply, match="cut off"):
        run(api, ran)
    assert (ran, len(api.exchanges)) == ([], 1)


def test_the_cap_counts_requests():
    api = FakeAPI(Scripted(lambda _: turn(OSLO)))
    with pytest.raises(TooManyRounds):
        run(api, [], max_rounds=4)
    assert len(api.exchanges) == 4
