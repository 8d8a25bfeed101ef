"""The `tool-course` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from .instructor.files import CommandError, choose_notebooks, nearby_chapters


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A heading or a path may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    words = list(sys.argv[1:] if argv is None else argv)
    cut = words.index("--") if words[:1] == ["start"] and "--" in words else len(words)
    arguments = _parser().parse_args(words[:cut], argparse.Namespace(lab=words[cut + 1 :]))
    try:
        arguments.run(arguments)
    except (CommandError, OSError) as error:
        print(f"tool-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tool-course", description="Tool Use by Hand")
    parser.add_argument("--version", action="version", version=version("tool-use-by-hand"))
    commands = parser.add_subparsers(required=True, title="commands", dest="command")

    start = commands.add_parser(
        "start",
        help="copy the course into a folder and open it in JupyterLab",
        epilog="Options after -- go to JupyterLab: tool-course start DIR -- --port 8890",
    )
    start.add_argument("folder", type=Path, metavar="DIR", help="no file in it is overwritten")
    start.add_argument("--no-launch", action="store_true", help="copy, and do not open")
    start.set_defaults(run=_start)

    doctor = commands.add_parser("doctor", help="check this machine before a class")
    _add_notebooks(doctor)
    doctor.add_argument("--live", choices=["ollama", "anthropic"], help="also try this endpoint")
    doctor.set_defaults(run=_doctor)

    solutions = commands.add_parser("solutions", help="write the chapters with exercises solved")
    _add_notebooks(solutions)
    solutions.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    solutions.set_defaults(run=_solutions)

    slides = commands.add_parser("slides", help="write a slide deck for each notebook")
    _add_notebooks(slides)
    slides.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    slides.add_argument("--pdf", action="store_true", help="also write a handout of each deck")
    slides.set_defaults(run=_slides)

    refresh = commands.add_parser("refresh", help="run notebooks again and store their outputs")
    _add_notebooks(refresh)
    mode = refresh.add_mutually_exclusive_group()
    mode.add_argument("--record", action="store_true", help="make each cassette anew")
    mode.add_argument("--top-up", action="store_true", help="record only what is missing")
    refresh.set_defaults(run=_refresh)
    return parser


def _add_notebooks(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "notebooks",
        type=Path,
        nargs="*",
        metavar="NOTEBOOK",
        help="notebooks or folders (default: the chapters in ./notebooks, or in this folder)",
    )


def _start(arguments: argparse.Namespace) -> None:
    from .instructor.start import start

    start(arguments.folder, not arguments.no_launch, arguments.lab)


def _doctor(arguments: argparse.Namespace) -> None:
    from .instructor.doctor import examine

    live = arguments.live or os.environ.get("TUTORIAL_LIVE")
    examine(choose_notebooks(arguments.notebooks), live)


def _solutions(arguments: argparse.Namespace) -> None:
    from .instructor.solutions import write_solutions

    write_solutions(choose_notebooks(arguments.notebooks), arguments.out)


def _slides(arguments: argparse.Namespace) -> None:
    try:
        version("sphinx-revealjs")
        from .instructor.slides.build import build_slides
    except ImportError as error:
        raise CommandError(
            f"Slides need {error.name}, which is part of the extra `slides`. "
            'In the course\'s repository, run: python -m pip install ".[slides]"'
        ) from error
    build_slides(choose_notebooks(arguments.notebooks), arguments.out, arguments.pdf)


def _refresh(arguments: argparse.Namespace) -> None:
    from .instructor.refresh import RefreshError, refresh

    # Never fall back on the installed chapters: this command changes what it is given.
    if not arguments.notebooks and not nearby_chapters():
        raise CommandError("There are no chapters here or in ./notebooks. Name a notebook.")
    for path in choose_notebooks(arguments.notebooks):
        try:
            refresh(path, record=arguments.record, top_up=arguments.top_up)
        except RefreshError as error:
            raise CommandError(f"{path} was not refreshed. {error}") from error
        print(f"Refreshed {path}")


if __name__ == "__main__":
    sys.exit(main())
