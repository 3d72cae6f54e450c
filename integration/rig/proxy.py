"""A TCP proxy on loopback that plays a bad network between a browser and the server."""

import contextlib
import socket
import socketserver
import threading
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(eq=False)
class _Link:
    browser: socket.socket
    requests: bool = True
    responses: bool = True


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), None)
        self.target = server
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._links = set()
        self._canned = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exc):
        self.shutdown()
        self.hang_up()
        self.server_close()

    def pair_url(self):
        return f"{self.url}/#{urlsplit(self.target.pair_url()).fragment}"

    def stall(self, requests=True, responses=True):
        """Open connections lose what is sent, and stay open. New ones work."""
        for link in list(self._links):
            link.requests, link.responses = not requests, not responses

    def hang_up(self):
        for link in list(self._links):
            with contextlib.suppress(OSError):
                link.browser.shutdown(socket.SHUT_RDWR)

    def cut(self):
        """Hang up on every connection until `mend`."""
        self._canned = b""
        self.hang_up()

    def intercept(self, status, content_type, body):
        """Answer every request in the server's place until `mend`."""
        head = f"HTTP/1.1 {status} X\r\ncontent-type: {content_type}\r\nconnection: close\r\n\r\n"
        self._canned = (head + body).encode()
        self.hang_up()

    def mend(self):
        self._canned = None

    def finish_request(self, browser, address):
        link = _Link(browser)
        self._links.add(link)
        with contextlib.suppress(OSError):
            # A browser connects ahead of need, so what becomes of a connection is decided by its first bytes.
            if browser.recv(1, socket.MSG_PEEK):
                self._serve(link)
        self._links.discard(link)

    def _serve(self, link):
        if (canned := self._canned) is not None:
            link.browser.recv(65536)
            link.browser.sendall(canned)
            return
        with socket.create_connection(("127.0.0.1", self.target.port)) as upstream:
            back = threading.Thread(target=_pump, args=(upstream, link.browser, lambda: link.responses))
            back.start()
            _pump(link.browser, upstream, lambda: link.requests)
            back.join()


def _pump(source, sink, passes):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            if passes():
                sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
