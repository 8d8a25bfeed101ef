"""The course's one model setting."""

import os

MODEL = os.environ.get("TUTORIAL_MODEL") or "claude-haiku-5-5"
