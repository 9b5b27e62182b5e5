"""Serves the current folder. With TWICE set, it opens a second file for each request."""
import http.server
import os
from typing import Any


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        if "TWICE" in os.environ:
            open("index.html").close()


http.server.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()
