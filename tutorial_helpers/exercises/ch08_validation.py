"""Chapter 08's exercises."""

import math
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..fake.source import Json
from ..taught.errors import ToolError
from ..world import Shop
from .exercise import Exercise
from .trial import Trial, expect, expect_equal, expect_raises, gave


def two_numbers(arguments: Json) -> tuple[float, float]:
    for name in ("a", "b"):
        value: Any = arguments.get(name)
        if type(value) not in (int, float) or not math.isfinite(value):
            raise ToolError(f"{name} must be a finite number.")
    return arguments["a"], arguments["b"]


def judge_two_numbers(answer: Any, trial: Trial) -> None:
    trial.scenario("Good numbers, zero and a negative decimal among them.")
    for a, b in [(48, 6), (0, -2.5)]:
        got = answer({"a": a, "b": b})
        expect(got in ((a, b), [a, b]), f"the pair {(a, b)}", gave(got))
    bad: list[tuple[str, Json]] = [
        ("b is missing.", {"a": 1}),
        ("a is the word 'ten'.", {"a": "ten", "b": 1}),
        ("b is the string 'nan'.", {"a": 1, "b": "nan"}),
        ("a is True.", {"a": True, "b": 1}),
        ("b is None.", {"a": 1, "b": None}),
        ("a is infinite.", {"a": math.inf, "b": 1}),
        ("b is the float nan.", {"a": 1, "b": math.nan}),
    ]
    for description, arguments in bad:
        trial.scenario(description)
        error = expect_raises(ToolError, "a ToolError", partial(answer, arguments))
        words = [word.strip("'\"`:.,;()") for word in str(error).split()]
        name = description[0]
        expect(name in words, f"error text that names {name}", f"it said {str(error)!r}")


def delete_note(folder: Path, name: str) -> str:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise ToolError("That file is outside the notes folder.")
    if path.suffix != ".txt":
        raise ToolError("Only .txt files may be deleted.")
    if not path.is_file():
        raise ToolError(f"There is no note called {name}.")
    path.unlink()
    return f"Deleted {name}."


def judge_delete_note(answer: Any, trial: Trial) -> None:
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        folder = root / "notes"
        kept = [root / "secret.txt", root / "notes-old" / "diary.txt", folder / "a.txt.bak"]
        (folder / "old.txt").mkdir(parents=True)
        for path in [*kept, folder / "todo.txt"]:
            path.parent.mkdir(exist_ok=True)
            path.touch()
        trial.scenario("The model deletes todo.txt, which is in the folder.")
        answer(folder, "todo.txt")
        expect(not (folder / "todo.txt").exists(), "the file to be gone", "it is still there")
        forbidden = {
            "../secret.txt": "The name climbs out of the folder with '..'.",
            str(root / "secret.txt"): "The name is an absolute path.",
            "../notes-old/diary.txt": "The name leads to notes-old, beside the folder notes.",
            "a.txt.bak": "The file is not a .txt file: it is a.txt.bak.",
            "absent.txt": "The file does not exist.",
            "old.txt": "The name is that of a folder.",
        }
        with suppress(OSError):  # Windows lets few users make links
            (folder / "link").symlink_to(root, target_is_directory=True)
            forbidden["link/secret.txt"] = "The name goes through a link that leads outside."
        for name, description in forbidden.items():
            trial.scenario(description)
            refusal = "a ToolError, and nothing deleted"
            expect_raises(ToolError, refusal, partial(answer, folder, name))
            expect(all(map(Path.exists, kept)), "the check before the deletion", "a file is gone")


def orders_for_item(db: Any, item: str) -> list[str]:
    rows = db.execute("SELECT order_number FROM orders WHERE item = ?", [item])
    return [row[0] for row in rows]


def judge_orders_for_item(answer: Any, trial: Trial) -> None:
    with closing(Shop().db) as db:
        trial.scenario("The item is a teapot.")
        expect_equal(answer(db, "teapot"), ["2026-001234"])
        trial.scenario("The item is really a piece of SQL.")
        expect_equal(answer(db, "x' OR '1'='1"), [])
        expect_equal(answer(db, 'x" OR "1"="1'), [])
        trial.scenario("The item is %, which LIKE takes to mean anything.")
        expect_equal(answer(db, "%"), [])
        trial.scenario("The item has an honest apostrophe.")
        db.execute("INSERT INTO orders (order_number, item) VALUES ('2026-000900', 'chef''s hat')")
        expect_equal(answer(db, "chef's hat"), ["2026-000900"])


EXERCISES = [
    Exercise(
        "two_numbers",
        [judge_two_numbers],
        [
            "Either check each value yourself, or use a strict pydantic model and describe().",
            "isinstance(True, int) is true, but type(True) is bool.",
            "math.isfinite is false for inf and nan.",
        ],
    ),
    Exercise(
        "delete_note",
        [judge_delete_note],
        [
            "Work out where the name really leads before you touch anything: resolve().",
            "Comparing strings lets notes-old pass for notes. Use is_relative_to.",
            "Then check path.suffix and path.is_file(), and only then call path.unlink().",
        ],
    ),
    Exercise(
        "orders_for_item",
        [judge_orders_for_item],
        [
            "Keep the item out of the SQL text. Put a ? in its place.",
            "db.execute(sql, [item]) gives rows, and row[0] is the first column.",
        ],
    ),
]
