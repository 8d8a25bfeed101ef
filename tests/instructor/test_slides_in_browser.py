"""Decks in Chromium, opened from disk."""

import re
import subprocess
import sys

import pytest

from tests.browser import browser_or_skip, offline_page
from tests.instructor.samples import code, printed, save, shown, text
from tutorial_helpers.instructor.files import chapters_in, course_folder
from tutorial_helpers.instructor.slides.deck import render_deck
from tutorial_helpers.instructor.slides.layout import open_deck

CHAPTERS = chapters_in(course_folder() / "notebooks")

# Measured apart from the deck's own report: each slide is shown, with all of its fragments.
FAULTS = r"""() => Reveal.getSlides().flatMap((slide, index) => {
    Reveal.slide(index, 0, 99);
    const faults = new Set(), content = slide.querySelector(".content");
    const page = slide.querySelector(".page").getBoundingClientRect();
    if (page.left < 0 || page.top < 0 || page.right > 1280 || page.bottom > 720) faults.add("off");
    for (const tag of slide.querySelectorAll(".page *")) {
        if (!tag.checkVisibility()) continue;
        const style = getComputedStyle(tag);
        if (content.contains(tag) && style.overflow !== "visible") {
            if (tag.scrollHeight > tag.clientHeight) faults.add("too tall");
            if (tag.scrollWidth > tag.clientWidth) faults.add("too wide");
        }
        const hasText = [...tag.childNodes].some(node => node.nodeType === 3 && node.data.trim());
        if (hasText && parseFloat(style.fontSize) * Reveal.getScale() < 20) faults.add("small");
        if (tag.tagName === "IMG" && !(tag.naturalWidth && tag.alt)) faults.add("image");
        if (tag.tagName === "IMG" && tag.src.startsWith("data:image/svg")) {
            const scale = Math.min(tag.width / tag.naturalWidth, tag.height / tag.naturalHeight);
            const sizes = [...atob(tag.src.split(",")[1]).matchAll(/font-size(?:="|:)([\d.]+)/g)];
            if (sizes.some(size => size[1] * scale < 20)) faults.add("small");
        }
    }
    return [...faults].map(fault => `${index + 1} ${slide.dataset.heading}: ${fault}`);
})"""


def drawing(height):
    size = f'width="1000" height="{height}" viewBox="0 0 1000 {height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><text font-size="20">a</text></svg>'
    return code("x\n" * 4, shown({"image/svg+xml": svg}, alt="a drawing"))


@pytest.fixture(scope="module")
def browser():
    with browser_or_skip() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Opens the deck of a notebook, and at the end requires that it loaded cleanly."""
    page = offline_page(browser)

    def show(notebook):
        deck = render_deck(notebook, [chapter.stem for chapter in CHAPTERS])
        path = tmp_path / "deck é.html"
        path.write_text(deck.html, encoding="utf-8")
        open_deck(page, path)
        page.warnings = deck.warnings
        return page

    yield show
    page.context.close()
    assert (page.errors, page.outside_requests) == ([], [])


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_every_slide_of_the_course_fits_and_is_readable(show, chapter):
    page = show(chapter)
    assert page.evaluate(FAULTS) == []
    assert page.warnings == []
    assert page.locator("aside.notes").count() > 0


@pytest.mark.parametrize(
    ("cell", "faults"),
    [
        (code("\n".join(["x" * 80] * 14), printed("y\n" * 8)), []),
        (code("x", printed("a long answer " * 30)), []),
        (code("x\n" * 40), ["too tall"]),
        (code("x\n" * 40, slide="fragment"), ["too tall"]),
        (code("x" * 120), ["too wide"]),
        (code("x", shown({"text/html": '<p style="font-size: 12px">y</p>'})), ["small"]),
        (drawing(height=390), []),
        (drawing(height=1000), ["small"]),
        (text("![a broken file](data:image/png;base64,AAAA)"), ["image"]),
    ],
)
def test_only_a_planted_fault_fails_that_test(show, tmp_path, cell, faults):
    page = show(save(tmp_path / "a.ipynb", text("## Plan\n\nA sentence.", "slide"), cell))
    assert page.evaluate(FAULTS) == [f"1 Plan: {fault}" for fault in faults]


def test_an_answer_waits_for_a_key_and_the_speaker_sees_the_notes(show, tmp_path):
    cells = [text("## Predict", "slide"), text("Five", "fragment"), text("Ask the room", "notes")]
    page = show(save(tmp_path / "a.ipynb", *cells))
    assert not page.locator(".present .fragment").is_visible()
    page.keyboard.press("Space")
    page.locator(".present .fragment").wait_for()
    assert not page.get_by_text("Ask the room").is_visible()
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    speaker.value.locator(".speaker-controls-notes").get_by_text("Ask the room").wait_for()
    speaker.value.frame_locator("#current-slide iframe").locator(".present .fragment").wait_for()


def test_the_command_reports_overflow_and_writes_handouts(browser, tmp_path):
    steps = [text("# Fits", "slide"), text("a", "fragment"), text("b", "fragment")]
    save(tmp_path / "01_a.ipynb", *steps, text("[Onward](02_b.ipynb)", "slide"))
    save(tmp_path / "02_b.ipynb", text("# B", "slide"), text("## Long", "slide"), code("x\n" * 40))
    command = [sys.executable, "-m", "tutorial_helpers.cli", "slides", "--out", "out", "--pdf"]
    said = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert re.findall(r"Overflow: (.*): \d+ px too tall", said) == ['02_b.html, slide 2 "Long"']

    def pages(name):
        return len(re.findall(rb"/Type /Page\b", (tmp_path / "out" / name).read_bytes()))

    assert (pages("01_a.pdf"), pages("02_b.pdf")) == (2, 3)  # the long slide runs on

    page = offline_page(browser)
    page.goto((tmp_path / "out" / "index.html").as_uri())
    page.get_by_role("link", name="Fits").click()
    page.wait_for_function("window.Reveal?.isReady()")
    page.keyboard.press("End")
    page.get_by_role("link", name="Onward").click()
    page.wait_for_url("**/02_b.html*")
    assert (page.errors, page.outside_requests) == ([], [])
