"""Finding and reading notebooks, and writing results without losing anyone's work."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

PACKAGE = Path(__file__).resolve().parents[1]
CHAPTERS = "[0-9][0-9]_*.ipynb"


class CommandError(Exception):
    """A problem that the user can mend. The command prints it without a traceback."""


def course_folder() -> Path:
    """The folder that holds the course's own notebooks/ and docs/."""
    for folder in (PACKAGE / "course", PACKAGE.parent):  # in a wheel, or in a checkout
        if chapters_in(folder / "notebooks"):
            return folder
    raise CommandError("This installation has no chapters. Install tool-use-by-hand again.")


def chapters_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(CHAPTERS))


def nearby_chapters() -> list[Path]:
    """The chapters in ./notebooks, or else those in the current folder."""
    return chapters_in(Path("notebooks")) or chapters_in(Path())


def choose_notebooks(named: Sequence[Path]) -> list[Path]:
    """The named notebooks and folders. With none: the nearby chapters, or the course's own."""
    if not named:
        return nearby_chapters() or chapters_in(course_folder() / "notebooks")
    chosen: dict[str, Path] = {}
    for path in named:
        notebooks = sorted(path.glob("[!.]*.ipynb")) if path.is_dir() else [path]
        if not notebooks or not path.exists():
            raise CommandError(f"There is no notebook at {path}.")
        for notebook in notebooks:
            first = chosen.setdefault(notebook.stem.casefold(), notebook)
            if not first.samefile(notebook):
                raise CommandError(f"{first} and {notebook} have the same name. Rename one.")
    return list(chosen.values())


def read_notebook(path: Path) -> NotebookNode:
    problems: dict[str, Exception] = {}
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook: NotebookNode = nbformat.reads(text, 4, capture_validation_error=problems)
    except OSError:
        raise
    except Exception as error:  # nbformat meets a malformed file with almost any exception
        problems["reading"] = error
    for problem in problems.values():
        raise CommandError(f"{path} is not a valid notebook in UTF-8: {_cause(problem)}")
    return notebook


def _cause(problem: Exception) -> str:
    """What is wrong with a notebook and, where nbformat knows, in which place."""
    if isinstance(problem.__cause__, json.JSONDecodeError):
        return f"its JSON is broken ({problem.__cause__})"
    cause = str(problem).partition("\n")[0] or "its structure is wrong"
    if len(cause) > 200:  # it quotes a whole cell, and the complaint comes last
        cause = f"{cause[:80]} ... {cause[-115:]}"
    place = list(getattr(problem, "absolute_path", ()))
    return f"cell {place[1] + 1}: {cause}" if place[:1] == ["cells"] and place[1:] else cause


def companion_files(folder: Path) -> dict[str, bytes]:
    """What the notebooks in `folder` read or link to, by its name in a copy of that folder."""
    docs = folder / "docs" if (folder / "docs").is_dir() else folder.resolve().parent / "docs"
    files = {}
    for part in (folder / "cassettes", folder / "figures", folder / "Modelfile", docs):
        for path in [part, *sorted(part.rglob("*"))]:
            name = path.relative_to(part.parent)
            if path.is_file() and not any(step.startswith(".") for step in name.parts):
                files[name.as_posix()] = path.read_bytes()
    return {
        name: content.replace(b"](../notebooks/", b"](../") if name.endswith(".md") else content
        for name, content in files.items()
    }


def with_docs_beside(notebook: bytes) -> bytes:
    """Mend a notebook's links for a copy, where docs/ is inside its folder and not next to it."""
    return notebook.replace(b"](../docs/", b"](docs/")


class OutputFolder:
    """A folder of results. A file is replaced only while it is just as a command left it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._record = path / ".tool-course.json"
        self.digests: dict[str, str] = {}
        if self._record.exists():
            try:
                self.digests = dict(json.loads(self._record.read_bytes()))
            except (ValueError, TypeError) as error:
                raise CommandError(f"{self._record} is damaged. Delete it.") from error

    def require_free(self, names: Sequence[str]) -> None:
        """Refuse, before any work is done, if one of these files holds someone's work."""
        for name in names:
            file = self.path / name
            if file.exists() and _digest(file.read_bytes()) != self.digests.get(name):
                raise CommandError(
                    f"{file} was edited, or tool-course did not write it, so it is left as it is. "
                    "Move it away, or choose another folder with --out."
                )

    def write(self, name: str, content: bytes) -> None:
        self.require_free([name])
        write_whole(self.path / name, content)
        self.digests[name] = _digest(content)
        write_whole(self._record, json.dumps(self.digests, indent=1).encode("ascii"))


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
