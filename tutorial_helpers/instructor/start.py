"""`tool-course start`: a learner's own copy of the course, opened in JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .files import (
    CommandError,
    chapters_in,
    companion_files,
    course_folder,
    with_docs_beside,
    write_whole,
)

# JupyterLab would otherwise ask the network for news, updates and extensions.
NO_NEWS = b'{"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": true}}'
NO_STORE = "--LabApp.extension_manager=readonly"


def start(folder: Path, launch: bool = True, lab_options: Sequence[str] = ()) -> None:
    copy_course(folder)
    if launch:
        first = chapters_in(course_folder() / "notebooks")[0].name
        open_lab(folder, [f"--LabApp.default_url=/lab/tree/{first}", *lab_options])


def copy_course(folder: Path) -> None:
    """Copy in whatever `folder` lacks. A file that is already there is never touched."""
    if folder.is_file():
        raise CommandError(f"{folder} is a file. Name a folder for the course.")
    source = course_folder() / "notebooks"
    files = {path.name: with_docs_beside(path.read_bytes()) for path in chapters_in(source)}
    files |= companion_files(source)
    missing = [name for name in files if not os.path.lexists(folder / name)]
    for name in missing:
        write_whole(folder / name, files[name])
    kept = len(files) - len(missing)
    print(f"The course is in {folder}. Files: {len(missing)} copied, {kept} left as they were.")


def open_lab(folder: Path, lab_options: Sequence[str] = ()) -> None:
    """Serve JupyterLab on `folder` until the user stops it."""
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    options = [
        NO_STORE,
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.allow_root=True",  # in a container, root is often the only user
    ]
    with TemporaryDirectory() as settings:
        # This interpreter's kernel goes first, ahead of any other that is also named python3.
        write_kernel_spec(Path(settings, "kernels", "python3"))
        write_whole(Path(settings, "labconfig", "page_config.json"), NO_NEWS)
        for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
            os.environ[name] = os.pathsep.join(filter(None, [settings, os.environ.get(name)]))
        LabApp.launch_instance([*options, *lab_options])
