"""Previewing a site on this machine alone."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bot.errors import UserError
from bot.site.addresses import MISSING_PAGE

_LOOPBACK = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Answer a missing address with the site's own page, from the nearest folder above it."""
        page = self._missing_page() if code == HTTPStatus.NOT_FOUND else None
        if not page:
            super().send_error(code, message, explain)
            return
        self.send_response(code)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(page)

    def list_directory(self, path: str | os.PathLike[str]) -> None:
        """Treat a folder with no index as missing, as a host does."""
        self.send_error(HTTPStatus.NOT_FOUND)

    def _missing_page(self) -> bytes | None:
        asked = Path(self.translate_path(self.path))
        for folder in asked, *asked.parents:
            if folder.is_relative_to(self.directory):
                with suppress(OSError):
                    return (folder / MISSING_PAGE).read_bytes()
        return None

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests off the terminal."""


@contextmanager
def serve(folder: Path, port: int = 0) -> Iterator[str]:
    """Serve a folder on loopback until the block ends, and give its address. Port 0 is any."""
    try:
        server = ThreadingHTTPServer((_LOOPBACK, port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise UserError("site.cannot_serve", port=port, cause=error.strerror) from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{_LOOPBACK}:{server.server_port}/"
        finally:
            server.shutdown()
