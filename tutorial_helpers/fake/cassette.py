"""The cassette file. docs/cassettes.md describes the format."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from .canonical import canonical_body, request_key
from .source import Answer, Origin, Request

FORMAT = 1


class CassetteError(ValueError):
    """A cassette that cannot be read. The file is left as it is."""


@dataclass(frozen=True)
class Recording:
    request: Request
    answer: Answer


def load(path: Path) -> dict[str, Recording]:
    """The recordings in a file, by request key."""
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        version = data["format"]
        if version == FORMAT:
            recordings = [_read_entry(entry) for entry in data["recordings"]]
            return {request_key(recording.request): recording for recording in recordings}
    except OSError as error:
        raise CassetteError(f"Cannot read the cassette {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it has no {error} field" if isinstance(error, KeyError) else error
        raise CassetteError(
            f"The cassette {path} is damaged ({cause}). It was left untouched. "
            "Restore it, or move it away and record again."
        ) from error
    raise CassetteError(
        f"The cassette {path} has format {version!r}, and this release reads format {FORMAT}. "
        "It was left untouched. Upgrade tool-use-by-hand to read a newer format."
    )


def add(path: Path, recording: Recording) -> dict[str, Recording]:
    """Merge one recording into the file, which other processes may be writing too."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        recordings = load(path) if path.exists() else {}
        recordings.setdefault(request_key(recording.request), recording)
        entries = [_write_entry(each) for each in recordings.values()]
        text = json.dumps({"format": FORMAT, "recordings": entries}, indent=1, ensure_ascii=False)
        draft = path.with_name(f".{path.name}.draft")
        draft.write_text(text + "\n", encoding="utf-8", newline="\n")
        os.replace(draft, path)
    return recordings


def _read_entry(entry: dict[str, object]) -> Recording:
    match entry:
        case {"path": str(path), "request": dict(body), "reply": dict(reply), "origin": dict(of)}:
            return Recording(Request(path, body), Answer(reply, Origin(**of)))
    raise ValueError("a recording needs origin, path, request and reply")


def _write_entry(recording: Recording) -> dict[str, object]:
    return {
        "origin": asdict(recording.answer.origin),
        "path": recording.request.path,
        "request": canonical_body(recording.request),
        "reply": recording.answer.body,
    }
