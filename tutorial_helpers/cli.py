"""The `tool-course` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from .instructor.files import CommandError, choose_notebooks, nearby_chapters


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A heading or a path may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    arguments = _parser().parse_args(argv)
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
            raise CommandError(str(error)) from error
        print(f"Refreshed {path}")
