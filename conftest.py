"""Every test, and every kernel that a test starts, is offline and strict."""

import os

from hypothesis import settings

for name in list(os.environ):
    if name.startswith(("TUTORIAL_", "ANTHROPIC_")) and name != "TUTORIAL_REQUIRE_BROWSER":
        del os.environ[name]
os.environ["TUTORIAL_STRICT"] = "1"

settings.register_profile("course", derandomize=True, deadline=None, database=None)
settings.load_profile("course")
