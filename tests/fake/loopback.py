"""A stand-in for a live server, on a loopback port of its own."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

REPLY = {"id": "msg_1", "model": "tiny", "content": [{"type": "text", "text": "Live."}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"version": "9.9"}, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append((self.path, self.headers, body))
        self.send(*self.server.answer)

    def send(self, status, body, headers):
        raw = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"content-length": len(raw), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw)

    def log_message(self, *_):
        pass


@contextmanager
def serving(status=200, body=REPLY, headers=None):
    """A server with its `url`, and the path, headers and body of each request in `seen`."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.seen = (status, body, headers or {}), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
