"""Whether a URL leads to Farpane."""

import http.client
import http.server
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from farpane.refusal import Refusal

PATIENCE = 10
_HEALTHY = b'{"status":"ok"}'


def probe(url: str, local_port: int) -> None:
    """Refuses unless Farpane answers there. The reason is `turned_away` if it does, but with a refusal."""
    forward = f"Forward it to http://127.0.0.1:{local_port}, WebSockets included."
    try:
        status, body = _health(url)
    except ssl.SSLCertVerificationError as error:
        problem = (
            f"has a certificate that is not trusted ({error.verify_message}). A phone needs a valid one."
        )
    except (socket.gaierror, UnicodeError):
        problem = "has a name that does not resolve. Check its spelling and its DNS record."
    except (OSError, http.client.HTTPException) as error:
        problem = f"does not answer ({getattr(error, 'strerror', None) or error}). Start its proxy. {forward}"
    else:
        if body == _HEALTHY:
            return
        if status == 403 and b"Farpane" in body:
            raise Refusal("turned_away", f"Farpane refuses {url}. Restart it, so that it reads config.toml.")
        problem = f"answers with HTTP {status}, and not as Farpane. {forward}"
    raise Refusal("unreachable", f"{url} {problem}")


@contextmanager
def answering(listener: socket.socket) -> Iterator[None]:
    """Stand in for the server's /health, so that a proxy can be tried before the server runs."""
    server = http.server.ThreadingHTTPServer(("", 0), _Health, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    try:
        yield
    finally:
        server.shutdown()


class _Health(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(_HEALTHY if self.path == "/health" else b"")


def _health(url: str) -> tuple[int, bytes]:
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with closing(kind(parts.netloc, timeout=PATIENCE)) as connection:
        connection.request("GET", "/health", headers={"ngrok-skip-browser-warning": "1"})
        response = connection.getresponse()
        return response.status, response.read(4096)
