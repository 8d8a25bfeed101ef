"""`tool-course slides`: write the decks and their index, then look at them in a browser."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from ..chromium import NoBrowser, chromium
from ..files import CommandError, OutputFolder
from .deck import render_deck, render_index
from .layout import handout, overflows


def build_slides(notebooks: Sequence[Path], out: Path, pdf: bool = False) -> None:
    names = [path.stem for path in notebooks]
    if "index" in map(str.casefold, names):
        raise CommandError("index.html is the list of decks. Give index.ipynb another name.")
    folder = OutputFolder(out)
    suffixes = [".html", ".pdf"] if pdf else [".html"]
    folder.require_free(["index.html", *(name + suffix for name in names for suffix in suffixes)])

    all_names = {*names, *_earlier_decks(folder)}
    decks = {f"{path.stem}.html": render_deck(path, all_names) for path in notebooks}
    for file, deck in decks.items():
        folder.write(file, deck.html.encode("utf-8", "replace"))
        print(f"{out / file}: {deck.slide_count} slides")
        for warning in deck.warnings:
            print(f"Warning: {file}: {warning}")
    index = render_index({name: _title(out / f"{name}.html") for name in all_names})
    folder.write("index.html", index.encode("utf-8", "replace"))

    try:
        _look_in_browser(folder, names, pdf)
    except NoBrowser as error:
        if pdf:
            raise CommandError(f"The decks are written, but no PDF. {error}") from error
        print(f"The slides were not checked for overflow. {error}")
    print(f"Open {out / 'index.html'}")


def _look_in_browser(folder: OutputFolder, names: Sequence[str], pdf: bool) -> None:
    count = 0
    with chromium() as browser:
        for name in names:
            deck = folder.path / f"{name}.html"
            for overflow in overflows(browser, deck):
                print(f"Overflow: {overflow}")
                count += 1
            if pdf:
                folder.write(f"{name}.pdf", handout(browser, deck))
    print(f"Slides that do not fit 1280 x 720: {count}" if count else "Every slide fits.")


def _earlier_decks(folder: OutputFolder) -> list[str]:
    """Decks from earlier runs, which stay in the index when one chapter is rebuilt."""
    files = [folder.path / file for file in folder.digests if file != "index.html"]
    return [file.stem for file in files if file.suffix == ".html" and file.exists()]


def _title(deck: Path) -> str:
    match = re.search("<title>(.*?)</title>", deck.read_text(encoding="utf-8"))
    return html.unescape(match[1]) if match else deck.stem
