"""The widgets, worked by hand in a real JupyterLab."""

import shutil

import pytest

from tests.browser import jupyter_lab, lab_command, open_notebook, run_all
from tests.notebooks.chapters import FOLDER, chapter


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("lab") / "course")
    with jupyter_lab(folder, {"TUTORIAL_STRICT": ""}) as page:
        yield page


def run_chapter(page, number):
    notebook = open_notebook(page, chapter(number).name)
    run_all(page)
    return notebook


def button(notebook, name):
    return notebook.locator(".jupyter-button", has_text=name)


def run_cell_with(page, notebook, text):
    notebook.locator(".jp-CodeCell", has_text=text).locator(".jp-InputPrompt").click()
    lab_command(page, "notebook:run-cell")


def evaluate(page, expression):
    """The repr of an expression, from the kernel of the notebook in front."""
    script = """async expression => {
        const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
        const reply = await kernel.requestExecute({code: "", user_expressions: {expression}}).done;
        return reply.content.user_expressions.expression.data["text/plain"];
    }"""
    return page.evaluate(script, expression)


def test_chapter_05_steps_through_the_loop(page):
    notebook = run_chapter(page, 5)
    widget = notebook.locator(".widget-vbox")
    widget.get_by_text("Step 1 of 6").wait_for()
    assert "2125" not in widget.inner_text()
    for step in (2, 3):
        button(notebook, "Next").click()
        widget.get_by_text(f"Step {step} of 6").wait_for()
    assert "result 1 2125" in widget.inner_text()
    button(notebook, "Back").click()
    widget.get_by_text("Step 2 of 6").wait_for()
    assert "2125" not in widget.inner_text()


def test_chapter_09_gates_the_database(page):
    notebook = run_chapter(page, 9)
    state = "button_shop.find_order('2026-001234')['status'], len(button_shop.cancel_calls)"
    button(notebook, "Deny").click()
    notebook.get_by_text("The database says: processing").wait_for()
    assert evaluate(page, state) == "('processing', 0)"

    run_cell_with(page, notebook, "def ask_the_customer")
    notebook.locator(".widget-vbox").get_by_text("Waiting for you").wait_for()
    # All five clicks land before the kernel can disable the button.
    button(notebook, "Approve").evaluate("b => { for (let i = 0; i < 5; i++) b.click() }")
    notebook.get_by_text("The database says: cancelled").wait_for()
    assert evaluate(page, state) == "('cancelled', 1)"


def test_chapter_15_chats_and_asks_first(page):
    notebook = run_chapter(page, 15)
    button(notebook, "Send").click()
    button(notebook, "Approve").wait_for()
    assert evaluate(page, "shop.cancel_calls") == "[]"
    button(notebook, "Approve").click()
    notebook.locator(".widget-vbox").get_by_text('"status":"cancelled"').first.wait_for()
    assert evaluate(page, "shop.cancel_calls") == "['2026-001234']"
