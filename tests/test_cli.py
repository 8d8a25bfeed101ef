import sys
from pathlib import Path

import pytest

from tests.instructor.samples import code, save
from tutorial_helpers.cli import main
from tutorial_helpers.instructor import refresh
from tutorial_helpers.instructor.files import read_notebook


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "words",
    [[], ["slides"], ["refresh", "--record", "--top-up"], ["start", "a", "--no-lunch"]],
)
def test_wrong_usage_is_refused(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    assert "usage: tool-course" in capsys.readouterr().err
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("command", ["slides --out x", "solutions --out x", "refresh", "doctor"])
def test_a_missing_notebook_is_named(command, capsys):
    assert main([*command.split(), "gone.ipynb"]) == 1
    assert capsys.readouterr().err == "tool-course: There is no notebook at gone.ipynb.\n"


def test_slides_without_their_extra_say_what_to_install(monkeypatch, capsys):
    for name in ("build", "layout"):
        monkeypatch.delitem(sys.modules, f"tutorial_helpers.instructor.slides.{name}", False)
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert main(["slides", "--out", "x"]) == 1
    assert '".[slides]"' in capsys.readouterr().err


@pytest.mark.parametrize("flag", [None, "--record", "--top-up"])
def test_refresh_takes_each_nearby_chapter_in_turn(flag, monkeypatch):
    chapters = [save(Path("notebooks", name)) for name in ("01_a.ipynb", "02_b.ipynb")]
    calls = []
    monkeypatch.setattr(refresh, "refresh", lambda path, **mode: calls.append((path, mode)))
    assert main(["refresh", flag] if flag else ["refresh"]) == 0
    mode = {"record": flag == "--record", "top_up": flag == "--top-up"}
    assert calls == [(chapter, mode) for chapter in chapters]


def test_refresh_never_falls_back_on_the_installed_course(capsys):
    assert main(["refresh"]) == 1
    assert "no chapters here" in capsys.readouterr().err


def test_refresh_stops_at_a_failing_notebook_and_names_it(capsys):
    good = save(Path("01_a.ipynb"), code("print(6 * 7)"))
    save(Path("02_b.ipynb"), code("1 / 0"))
    assert main(["refresh"]) == 1
    assert read_notebook(good).cells[0].outputs[0].text == "42\n"
    error = capsys.readouterr().err
    assert "02_b.ipynb" in error and "ZeroDivisionError" in error
