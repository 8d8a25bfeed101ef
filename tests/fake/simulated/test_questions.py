import pytest

from benchmarks import simulated


@pytest.mark.parametrize("path", simulated.SETS, ids=lambda path: path.name)
def test_nine_questions_in_ten_get_the_right_calls(path):
    total, misses = simulated.score(path)
    assert len(misses) <= total / 10, "\n".join(misses)


def test_the_benchmark_notices_a_wrong_missing_or_extra_call(tmp_path):
    cases = """
        weather in Oslo => get_weather("Oslo")
        weather in Oslo => get_weather("Lima")
        weather in Oslo => get_weather("Oslo"); get_weather("Lima")
        weather in Oslo =>
        5 - 3 => calculator("subtract", 3, 5)"""
    path = tmp_path / "set.toml"
    path.write_text(f"[[group]]\ntools = 'get_weather calculator'\ncases = '''{cases}'''", "utf-8")
    total, misses = simulated.score(path)
    assert (total, len(misses)) == (5, 4)
