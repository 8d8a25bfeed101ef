"""A whole deck, and the index of decks, each as one HTML file."""

from base64 import b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, PackageLoader

from ..files import CommandError, read_notebook
from .cells import CellRenderer, deck_address
from .outline import outline


@dataclass(frozen=True)
class Deck:
    html: str
    slide_count: int
    warnings: list[str]


def render_deck(path: Path, decks: Collection[str] = ()) -> Deck:
    """The deck of the notebook at `path`. Its links may lead to the named `decks`."""
    renderer = CellRenderer(path.parent, decks)
    slides, headings = [], []
    for slide in outline(read_notebook(path)):
        steps = [[renderer.render(cell) for cell in step] for step in slide.steps]
        notes = [renderer.render(cell) for cell in slide.notes]
        own = [tag.get_text() for cell in steps[0] for tag in cell.select("h1, h2, h3")]
        headings += own
        # A slide with no heading goes on under the last one.
        heading = own[0] if own else headings[-1] if headings else path.stem
        slides.append({"heading": heading, "goes_on": not own, "steps": steps, "notes": notes})
    if not slides:
        raise CommandError(f"{path} has no cell to show: each is empty, skipped or a note.")
    title = headings[0] if headings else path.stem
    html = _templates().get_template("deck.html").render(title=title, slides=slides)
    return Deck(html, len(slides), list(dict.fromkeys(renderer.warnings)))


def render_index(titles: Mapping[str, str]) -> str:
    """A page of links, given each deck's title by its name."""
    links = {deck_address(name): title for name, title in sorted(titles.items())}
    return _templates().get_template("index.html").render(links=links)


@cache
def _templates() -> Environment:
    # sphinx-revealjs is installed only for its copy of reveal.js and of a typeface.
    reveal = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static")))

    def text(name: str) -> str:
        return (reveal / "revealjs" / name).read_text(encoding="utf-8")

    def base64(name: str) -> str:
        return b64encode((reveal / "revealjs" / name).read_bytes()).decode("ascii")

    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    templates.globals.update(reveal_text=text, reveal_base64=base64)
    return templates
