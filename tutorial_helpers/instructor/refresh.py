"""Re-executes a chapter and stores it in a form that changes only when its content does."""

import hashlib
import os
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .files import CommandError, read_notebook, write_whole
from .streams import join_streams

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
CELL_SECONDS = 1800  # a recorded experiment asks a slow model dozens of questions
VOLATILE_METADATA = ("execution", "collapsed", "scrolled", "trusted")


class RefreshError(Exception):
    """A notebook that cannot be read or run. Its files are left as they were."""


class _ThisInterpreter(KernelSpecManager):
    """Starts this Python, whatever kernels the user has registered."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        metadata = {"supported_encryption": "curve"}
        return KernelSpec(argv=argv, language="python", display_name="Python 3", metadata=metadata)


def refresh(path: Path, record: bool = False, top_up: bool = False) -> None:
    """Run a chapter and store its outputs.

    `record` makes its cassette anew from the local model. `top_up` keeps the recordings
    that still match, records the rest and drops those that no cell uses.
    """
    try:
        notebook = read_notebook(path)
    except (OSError, CommandError) as error:
        raise RefreshError(str(error)) from error
    if record or top_up:
        _record(notebook, path.parent, reuse=top_up and not record)
    else:
        execute(notebook, path.parent)
    normalise(notebook)
    write_whole(path, (nbformat.writes(notebook) + "\n").encode("utf-8"))


def execute(notebook: NotebookNode, folder: Path, env: dict[str, str] | None = None) -> None:
    """Run every cell in `folder`: offline and strict, unless `env` says otherwise."""
    offline = {"TUTORIAL_STRICT": "1", "TUTORIAL_LIVE": "", "TUTORIAL_RECORD": ""}
    manager = AsyncKernelManager(kernel_spec_manager=_ThisInterpreter())
    if manager.has_trait("transport_encryption") and zmq.has("curve"):
        manager.transport_encryption = "auto"  # or the kernel warns at every start
    client = NotebookClient(notebook, km=manager, timeout=CELL_SECONDS, store_widget_state=False)
    try:
        client.execute(
            cwd=str(folder), env={**os.environ, **offline, **(env or {})}, cleanup_kc=True
        )
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise RefreshError(str(error)) from error
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = join_streams(cell.outputs)


def normalise(notebook: NotebookNode) -> None:
    """Drop what varies from run to run: ids, timings, widget state."""
    notebook.nbformat_minor = 5
    notebook.metadata.pop("widgets", None)
    notebook.metadata.kernelspec = dict(display_name="Python 3", language="python", name="python3")
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]}:{cell.source}".encode()).hexdigest()[:8]
        for key in VOLATILE_METADATA:
            cell.metadata.pop(key, None)
        if cell.metadata.get("slideshow") == {"slide_type": "-"}:
            del cell.metadata["slideshow"]  # the same as no type, but jupyterlab-deck hides it
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_MIME, None)
                if output.output_type == "error":  # a traceback holds this machine's paths
                    output.traceback = [f"{output.ename}: {output.evalue}"]


def _record(notebook: NotebookNode, folder: Path, reuse: bool) -> None:
    """Record in a scratch copy, so that a failed run leaves the old cassette in place."""
    with TemporaryDirectory() as scratch:
        work, reusable = Path(scratch, "work"), Path(scratch, "reusable")
        work.mkdir()
        if reuse and (folder / "cassettes").is_dir():
            shutil.copytree(folder / "cassettes", reusable)
        execute(notebook, work, {"TUTORIAL_LIVE": "ollama", "TUTORIAL_RECORD": str(reusable)})
        for cassette in work.glob("cassettes/*.json"):
            write_whole(folder / "cassettes" / cassette.name, cassette.read_bytes())
