"""What an exercise is, and how to find one by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from . import __path__ as package_path
from .trial import Trial

Judge = Callable[[Any, Trial], None]


@dataclass(frozen=True)
class Exercise:
    """`name` is also the name of the solution, which is real code in the chapter's module."""

    name: str
    judges: list[Judge]  # each is judged apart, and the report lists them when there are several
    hints: list[str]
    needs: tuple[str, ...] = ()  # other definitions that belong to the solution
    fault: tuple[str, str] | None = None  # the edit that turns the solution into a broken starter
    module: str = ""  # filled in by the catalogue


@cache
def catalogue() -> dict[str, Exercise]:
    chapters = [found.name for found in iter_modules(package_path) if found.name[2:4].isdigit()]
    modules = [import_module(f"{__package__}.{chapter}") for chapter in chapters]
    return {e.name: replace(e, module=m.__name__) for m in modules for e in m.EXERCISES}


def find(name: object) -> Exercise:
    if isinstance(name, str) and name in catalogue():
        return catalogue()[name]
    if not isinstance(name, str):
        raise LookupError("Give the exercise's name first, in quotes.")
    near = get_close_matches(name, catalogue(), n=1)
    raise LookupError(f"There is no exercise {name!r}." + "".join(f" Try {n!r}." for n in near))
