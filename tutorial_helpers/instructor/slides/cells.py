"""One cell as HTML that runs no script and needs no other file."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Collection
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

import mistune
from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from ..streams import join_streams

IMAGES = ["image/svg+xml", "image/png", "image/jpeg", "image/gif"]
WIDGET = "application/vnd.jupyter.widget-view+json"
NOT_CONTENT = "style, link, meta, base, source"
NEEDS_NOTEBOOK = "script, iframe, object, embed, video, audio"


@dataclass
class CellRenderer:
    """Renders the cells of a notebook in `folder`. Links may lead to the named `decks`."""

    folder: Path
    decks: Collection[str]
    warnings: list[str] = field(default_factory=list)

    def render(self, cell: NotebookNode) -> BeautifulSoup:
        soup = BeautifulSoup(self._html(cell), "html.parser")
        self._make_static(soup)
        if soup.select_one(".math"):
            self.warnings.append("maths between dollar signs is shown as its source")
        for image in soup.select("img"):
            self._embed(image, cell)
        for link in soup.select("a"):
            self._relink(link)
        return soup

    def _html(self, cell: NotebookNode) -> str:
        if cell.cell_type != "code":
            return _prose(cell.source)
        tags = cell.metadata.get("tags", [])
        parts = []
        if "hide-input" not in tags:
            parts.append(highlight(cell.source, PythonLexer(), HtmlFormatter()))
        if "hide-output" not in tags:
            outputs = join_streams(cell.outputs)
            parts += [f'<div class="output">{self._output(each)}</div>' for each in outputs]
        return "".join(parts)

    def _output(self, output: NotebookNode) -> str:
        if output.output_type == "stream":
            return _plain(output.text)
        if output.output_type == "error":
            return _plain(f"{output.ename}: {output.evalue}", "error")
        data = output.data
        if "text/html" in data:
            return str(data["text/html"])
        if "text/markdown" in data:
            return _prose(data["text/markdown"])
        if kind := next((kind for kind in IMAGES if kind in data), None):
            own = output.metadata.get(kind, {})
            alt = own.get("alt") or output.metadata.get("alt") or data.get("text/plain", "")
            return f'<img src="{escape(_stored_image(kind, data[kind]))}" alt="{escape(alt)}">'
        if WIDGET in data:
            self.warnings.append("a widget has no static view, so a notice stands in its place")
            return '<p class="missing">This widget works in the notebook.</p>'
        return _plain(data.get("text/plain", ""))

    def _make_static(self, soup: BeautifulSoup) -> None:
        for tag in soup.select(f"{NOT_CONTENT}, {NEEDS_NOTEBOOK}"):
            if tag.css.match(NEEDS_NOTEBOOK):
                self.warnings.append(f"a <{tag.name}> element was left out")
            tag.extract()
        for tag in soup.select("*"):
            names = [name for name in tag.attrs if not name.startswith(("on", "srcset"))]
            tag.attrs = {name: tag[name] for name in names}
            if tag.name == "section":  # reveal.js would take it for a slide
                tag.name = "div"

    def _embed(self, image: Tag, cell: NotebookNode) -> None:
        address = str(image.get("src", ""))
        if not (embedded := self._image_data(address, cell)):
            self.warnings.append(f"the image {address} is not a file here, so it was left out")
            image.name, image.string = "span", f"[Image: {image.get('alt') or address}]"
            image.attrs = {"class": "missing"}
            return
        image["src"] = embedded
        stands_alone = image.parent and not image.parent.get_text(strip=True)
        if stands_alone and not image.find_parent(["table", "li"]):
            image.attrs = {"src": embedded, "alt": image.get("alt") or "", "class": "picture"}

    def _image_data(self, address: str, cell: NotebookNode) -> str | None:
        if address.startswith("data:"):
            return address
        name = unquote(address.removeprefix("attachment:"))
        if address.startswith("attachment:"):
            stored = cell.get("attachments", {}).get(name, {})
            return next((_stored_image(kind, data) for kind, data in stored.items()), None)
        path = self.folder / name.partition("?")[0]
        kind = mimetypes.guess_type(path.name)[0] or ""
        if _is_outside(address) or not kind.startswith("image/") or not path.is_file():
            return None
        return f"data:{kind};base64,{b64encode(path.read_bytes()).decode('ascii')}"

    def _relink(self, link: Tag) -> None:
        address = str(link.get("href", ""))
        if _is_outside(address):
            return
        target = Path(unquote(address.partition("#")[0]))
        if target.suffix == ".ipynb" and target.stem in self.decks:
            link["href"] = deck_address(target.stem)
        else:
            link.unwrap()  # its target does not travel with the deck


class _ProseRenderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        try:
            lexer = get_lexer_by_name((info or "").partition(" ")[0])
        except ClassNotFound:
            lexer = TextLexer()
        return highlight(code, lexer, HtmlFormatter())


# Every address may pass here, because CellRenderer then embeds it, keeps it or drops it.
_markdown = mistune.create_markdown(
    renderer=_ProseRenderer(escape=False, allow_harmful_protocols=True),
    plugins=["math", "strikethrough", "table", "url"],
)


def _prose(source: str) -> str:
    return f'<div class="prose">{_markdown(source)}</div>'


def deck_address(name: str) -> str:
    return quote(f"{name}.html", errors="surrogateescape")


def _is_outside(address: str) -> bool:
    return address.lower().startswith(("http:", "https:", "mailto:", "//"))


def _stored_image(kind: str, data: str) -> str:
    """A data URI for an image in a notebook, which stores base64 or, for SVG, plain text."""
    if "<" in data:
        data = b64encode(data.encode("utf-8")).decode("ascii")
    return f"data:{kind};base64,{''.join(data.split())}"


def _plain(text: str, style: str = "text") -> str:
    """Text as a terminal leaves it: no colour codes, and only a progress bar's last state."""
    lines = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).rstrip().split("\n")
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
    return f'<pre class="{style}">{escape(text)}</pre>'
