"""`tool-course solutions`: the chapters with every exercise solved, run and checked."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..exercises.checker import solution_source
from .files import CommandError, OutputFolder, companion_files, read_notebook, with_docs_beside
from .refresh import RefreshError, execute, normalise

PASSED = "✓ Passed"


def write_solutions(notebooks: Sequence[Path], out: Path) -> None:
    companions: dict[str, bytes] = {}
    for source in dict.fromkeys(path.parent for path in notebooks):
        companions |= companion_files(source)
    folder = OutputFolder(out)
    folder.require_free([*(path.name for path in notebooks), *companions])
    for name, content in companions.items():
        folder.write(name, content)
    for path in notebooks:
        notebook = solved(path)
        text = nbformat.writes(notebook) + "\n"
        folder.write(path.name, with_docs_beside(text.encode("utf-8")))
        print(f"{out / path.name}: {len(list(_exercises(notebook)))} solved")


def solved(path: Path) -> NotebookNode:
    """The notebook, run with a solution in place of each stub. Every check must pass."""
    notebook = read_notebook(path)
    for name, stub, _ in _exercises(notebook):
        try:
            stub.source = solution_source(name).strip()
        except (LookupError, ValueError) as error:
            raise CommandError(f"{path}: the exercise {name!r} has no solution.") from error
    try:
        execute(notebook, path.parent)
    except RefreshError as error:
        raise CommandError(f"{path} does not run with its solutions: {error}") from error
    for name, _, outputs in _exercises(notebook):
        verdicts = [output.get("data", {}).get("text/plain", "") for output in outputs]
        if not any(verdict.startswith(PASSED) for verdict in verdicts):
            said = "\n".join(verdicts).strip() or "No later cell shows its verdict."
            raise CommandError(f"{path}: the solution of {name!r} did not pass. {said}")
    normalise(notebook)
    return notebook


def _exercises(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode, list[NotebookNode]]]:
    """Each exercise's name, its cell, and the outputs of its first check after that."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for index, cell in enumerate(code):
        if "exercise" in cell.metadata.get("tags", []):
            name = cell.metadata.get("exercise", "")
            call = re.compile(rf"""check\(\s*["']{re.escape(name)}["']""")
            checks = (later.outputs for later in code[index + 1 :] if call.search(later.source))
            yield name, cell, next(checks, [])
