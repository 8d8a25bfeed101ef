"""Measure the memory of a class that runs chapter 05 at once on a real JupyterHub.

Run, on Linux, in the hub's environment of docs/install.md:
    python -m benchmarks.classroom [--learners N]

The hub's settings are read from that page. Only accounts and addresses differ: each learner gets
a temporary home in place of a system account, and everything listens on loopback.
"""

import argparse
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import websocket
from jupyter_client.session import Session

GUIDE = Path(__file__).parents[1] / "docs" / "install.md"
CHAPTER = "course/05_manual_loop.ipynb"
PATIENCE_SECONDS = 900
TOKEN = secrets.token_hex()
ON_LOOPBACK = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "null"
c.Authenticator.allowed_users = {learners!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args.append("--allow-root")
c.Spawner.environment["TUTORIAL_STRICT"] = "1"
c.JupyterHub.services = [dict(name="class", api_token={token!r})]
c.JupyterHub.load_roles = [
    dict(name="class", services=["class"], scopes=["admin:servers", "access:servers", "read:users"])
]
"""


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def wait_until(is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError("The hub did not get ready.")
        time.sleep(1)


@contextmanager
def running_hub(learners: list[str]) -> Iterator[tuple[psutil.Process, httpx.Client]]:
    [settings] = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    ports = free_ports(3)
    with TemporaryDirectory() as folder:
        homes = f"{folder}/{{username}}"
        settings += ON_LOOPBACK.format(ports=ports, learners=learners, homes=homes, token=TOKEN)
        Path(folder, "jupyterhub_config.py").write_text(settings, encoding="utf-8")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        log = Path(folder, "log")
        with log.open("wb") as stream:
            command, env = [sys.executable, "-m", "jupyterhub"], os.environ | {"PATH": path}
            hub = subprocess.Popen(command, cwd=folder, env=env, stdout=stream, stderr=stream)
        http = httpx.Client(
            base_url=f"http://127.0.0.1:{ports[0]}",
            headers={"authorization": f"token {TOKEN}"},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )
        try:
            wait_until(lambda: b"is now running" in log.read_bytes() or hub.poll() is not None)
            if hub.returncode is not None:
                raise RuntimeError("The hub stopped. Its log is above.")
            yield psutil.Process(hub.pid), http
        except Exception:
            sys.stderr.buffer.write(log.read_bytes()[-5000:])
            raise
        finally:
            hub.terminate()  # it stops the learners' servers first
            hub.wait()


def log_in(http: httpx.Client, learner: str) -> None:
    user = f"/hub/api/users/{learner}"
    http.post(f"{user}/server").raise_for_status()
    wait_until(lambda: not http.get(user).json()["pending"])
    http.get(f"/user/{learner}/api/status").raise_for_status()


def run_chapter(http: httpx.Client, learner: str) -> None:
    """Run each cell of the learner's own copy over the kernel's websocket, as a browser does."""
    api = f"/user/{learner}/api"
    cells = http.get(f"{api}/contents/{CHAPTER}").raise_for_status().json()["content"]["cells"]
    session = {"path": CHAPTER, "type": "notebook", "kernel": {"name": "python3"}}
    kernel = http.post(f"{api}/sessions", json=session).raise_for_status().json()["kernel"]["id"]
    address = http.base_url.copy_with(scheme="ws", path=f"{api}/kernels/{kernel}/channels")
    header = {"authorization": http.headers["authorization"]}
    with closing(websocket.create_connection(str(address), PATIENCE_SECONDS, header=header)) as ws:
        for cell in (cell for cell in cells if cell["cell_type"] == "code"):
            content = {"code": cell["source"], "silent": False, "stop_on_error": False}
            request = Session().msg("execute_request", content)
            ws.send(json.dumps({**request, "channel": "shell"}, default=str))
            while not (reply := _execute_reply(ws.recv())):
                pass
            may_fail = "raises-exception" in cell["metadata"].get("tags", [])
            if reply["status"] != "ok" and not may_fail:
                raise RuntimeError(f"A cell failed for {learner}: {reply}")


def _execute_reply(frame: str | bytes) -> dict[str, object] | None:
    message = json.loads(frame) if isinstance(frame, str) else {}
    return message["content"] if message.get("msg_type") == "execute_reply" else None


def mebibytes(hub: psutil.Process) -> float:
    """The proportional set size of the hub and all under it, which counts a shared page once."""
    total = 0
    for process in [hub, *hub.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    count = parser.parse_args().learners
    learners = [f"learner{number}" for number in range(count)]
    with running_hub(learners) as (hub, http), ThreadPoolExecutor(count) as pool:
        alone = mebibytes(hub)
        print("| Stage | Time, s | Peak memory, MiB | For each learner, MiB |")
        print("|---|--:|--:|--:|")
        print(f"| The hub alone | | {alone:.0f} | |")
        for stage, step in {"log in": log_in, "run chapter 05": run_chapter}.items():
            began, peak = time.perf_counter(), 0.0
            tasks = [pool.submit(step, http, learner) for learner in learners]
            while wait(tasks, timeout=2).not_done:
                peak = max(peak, mebibytes(hub))
            seconds, peak = time.perf_counter() - began, max(peak, mebibytes(hub))
            for task in tasks:
                task.result()
            each = (peak - alone) / count
            print(f"| {count} learners {stage} | {seconds:.0f} | {peak:.0f} | {each:.0f} |")


if __name__ == "__main__":
    main()
