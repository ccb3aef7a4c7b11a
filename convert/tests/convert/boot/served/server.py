"""Tells each client what it asked for, and misbehaves at some paths."""

import gzip
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote_to_bytes

REDIRECTS = {
    b"/away": (308, "http://127.0.0.1:8080/landed"),
    b"/relative": (302, "/landed"),
    b"/signed-in": (301, "http://other:word@127.0.0.1:8080/landed"),
    b"/loop": (307, "/loop"),
    b"/to-file": (302, "file:///etc/passwd"),
}
STATUSES = {b"/missing": 404, b"/partial": 206, b"/nothing": 204}
seen: set[bytes] = set()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = unquote_to_bytes(self.path.encode("latin-1"))
        is_first = path not in seen
        seen.add(path)
        login = b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        body = b"|".join([path, login, self.headers.get("X-Token", "").encode("latin-1")])
        status, location = REDIRECTS.get(path, (STATUSES.get(path, 200), ""))
        if path == b"/busy" and is_first:
            status = 503
        if path == b"/packed":
            body = gzip.compress(body)
        if status == 204:
            body = b""
        is_cut = path == b"/cut" or (path == b"/cut-once" and is_first)
        self.send_response(status)
        if location:
            self.send_header("Location", location)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:2] if is_cut else body)

    def log_message(self, format: str, *args: object) -> None:
        """The journal is searched for secrets."""


HTTPServer(("127.0.0.1", 8080), Handler).serve_forever()
