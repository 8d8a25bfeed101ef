"""Set the course up in .venv, then run it. Only the first run needs a network.

python run.py               copy the course into my-course/ and open it in JupyterLab
python run.py test [ARGS]   run the tests and every chapter; ARGS go to pytest
python run.py setup         only install
python run.py COMMAND ...   run a tool-course command: start, doctor, slides, solutions, refresh
python run.py -- OPTIONS    open the course, and pass OPTIONS to JupyterLab
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = Path(os.environ.get("TUTORIAL_VENV") or ROOT / ".venv").absolute()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up() -> None:
    """Install, unless the same requirements were installed from this folder before."""
    stamp = VENV / "course-installed"
    inputs = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(b"".join([os.fsencode(ROOT), *inputs])).hexdigest().encode("ascii")
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing the course. This happens once, and takes a minute or two.", flush=True)
    has_pip = PYTHON.exists() and any(PYTHON.parent.glob("pip*"))
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit(f"Could not make {VENV}. On Debian or Ubuntu, install python3-venv first.")
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", ".[test]"], cwd=ROOT):
        sys.exit("The installation failed: see pip's message above. Run this again to retry.")
    # Python 3.11 reads a .pth file in the locale's encoding, so an accent in ROOT could stop it.
    for link in VENV.glob("[Ll]ib/**/site-packages/*tool_use_by_hand.pth"):
        link.write_bytes(os.fsencode(os.path.relpath(ROOT, link.parent.resolve())) + b"\n")
    stamp.write_bytes(wanted)


def hand_over(*arguments: str) -> None:
    """Run the environment's Python in place of this one, so that Ctrl+C reaches it alone."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    command = arguments[0] if arguments else "--"
    if command in ("-h", "--help"):
        print(__doc__)
        return
    set_up()
    if command == "test":
        os.chdir(ROOT)
        hand_over("-m", "pytest", *arguments[1:])
    elif command in ("--", "--no-launch"):
        hand_over("-m", "tutorial_helpers.cli", "start", str(ROOT / "my-course"), *arguments)
    elif command != "setup":
        hand_over("-m", "tutorial_helpers.cli", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
