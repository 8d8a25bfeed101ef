"""Reads solutions out of their modules, and recognises a stub that nobody has touched."""

import ast
import dis
import inspect
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from pydantic import BaseModel

from .exercise import Exercise


def solution_code(exercise: Exercise) -> str:
    """The solution as a learner would write it in a cell: without annotations."""
    module = import_module(exercise.module)
    source = re.sub(r"  # type: .*", "", _without_annotations(inspect.getsource(module)))
    statements = {_name_of(node): node for node in ast.parse(source).body}
    parts = [statements[name] for name in (*exercise.needs, exercise.name)]
    return "\n\n\n".join(ast.get_source_segment(source, part) or "" for part in parts)


def is_untouched(exercise: Exercise, answer: Any) -> bool:
    if isinstance(answer, dict):
        return all(value is ... for value in answer.values())
    if isinstance(answer, type) and issubclass(answer, BaseModel):
        return not answer.model_fields
    if inspect.isfunction(answer):
        return _is_empty(answer) or _is_starter(exercise, answer)
    return answer is ...


def _is_empty(function: Any) -> bool:
    """True when the body is only `...`, which compiles to "return None"."""
    steps = [
        step for step in dis.get_instructions(function) if step.opname not in ("RESUME", "NOP")
    ]
    return steps[0].opname in ("LOAD_CONST", "RETURN_CONST") and (
        steps[0].argval is None and steps[-1].opname.startswith("RETURN") and len(steps) <= 2
    )


def _is_starter(exercise: Exercise, function: Any) -> bool:
    if exercise.fault is None:
        return False
    try:
        theirs = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):  # code without a source file is not from the notebook
        return False
    starter = ast.parse(solution_code(exercise).replace(*exercise.fault))
    return ast.dump(theirs) == ast.dump(starter)


def _name_of(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign([ast.Name(name)]):
            return name
    return None


def _without_annotations(source: str) -> str:
    """Cuts annotations out of the text, which keeps comments and line breaks."""
    lines = source.encode().splitlines()  # the tree counts columns in bytes
    for node, sign in sorted(_annotations(ast.parse(source)), key=lambda at: -at[0].col_offset):
        line = lines[node.lineno - 1]
        start = line.rindex(sign, 0, node.col_offset)
        lines[node.lineno - 1] = line[:start] + line[node.end_col_offset :]
    return b"\n".join(lines).decode()


def _annotations(tree: ast.Module) -> Iterator[tuple[ast.expr, bytes]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) and node.annotation:
            yield node.annotation, b":"
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield node.returns, b" ->"
        if not isinstance(node, ast.ClassDef):  # a class's fields keep theirs
            children = ast.iter_child_nodes(node)
            yield from ((c.annotation, b":") for c in children if isinstance(c, ast.AnnAssign))
