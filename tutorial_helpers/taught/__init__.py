"""A copy of what the chapters build, so that later chapters can import it.

A test holds each function here to the same syntax tree as its cell, annotations and
docstrings aside. Nothing here knows that the fake exists.
"""

from .blocks import calls_in, error_for, result_for, text_of
from .errors import BUGS
from .loop import require_complete, run_loop

__all__ = ["BUGS", "calls_in", "error_for", "require_complete", "result_for", "run_loop", "text_of"]
