"""An empty cache, a manifest that names only local servers, and servers that misbehave on request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cs231n_lib.data import download, manifest


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`. Each request takes the next step of `server.script`: a status or a cut."""

    def do_GET(self):
        server = self.server
        asked = self.headers.get("Range")
        server.requests.append((self.path, asked))
        action, value = server.script.pop(0) if server.script else ("send", None)
        body = server.files.get(self.path)
        start = int(asked.removeprefix("bytes=").rstrip("-")) if asked and server.ranges else 0
        if isinstance(body, str):
            return self.answer(302, b"", None, Location=body)
        if action == "status" or body is None:
            return self.answer(value or 404, b"", None)
        if start >= len(body):
            return self.answer(416, b"", None)
        return self.answer(206 if start else 200, body[start:], value)

    def answer(self, status, body, cut, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(files, script=(), ranges=True):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.files, server.script, server.ranges, server.requests = files, list(script), ranges, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache é"
    monkeypatch.setenv("CS231N_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def write_manifest(tmp_path, monkeypatch):
    """Automatic, so that no test here can see a real address."""
    monkeypatch.setattr(manifest, "PATH", tmp_path / "manifest.toml")
    monkeypatch.setattr(download, "PAUSE", 0)
    monkeypatch.delenv("CS231N_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def write(tables):
        lines = ['datasets = ["cifar10", "shapes", "later_assignment"]']
        for table, entries in tables.items():
            lines += [f"[{table}]", *(f"{key} = {json.dumps(value)}" for key, value in entries.items())]
        manifest.PATH.write_text("\n".join(lines), encoding="utf-8")

    write({})
    return write
