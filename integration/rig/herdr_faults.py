"""Ways for a socket to go wrong, to serve with herdr_client.Socket, and the words that should name each."""

import json
import select


def hang(line, back):
    select.select([back], [], [])  # until the other end closes


def flood(line, back):
    while True:
        back.write(b"x" * 65536)


def says(reply):
    data = reply if isinstance(reply, bytes) else json.dumps(reply).encode() + b"\n"
    return lambda line, back: back.write(data)


FAULTS = {
    "hangs": (hang, "not answering"),
    "closes": (says(b""), "closed the connection"),
    "closes mid-line": (says(b'{"id":"farpane","result":{"ty'), "closed the connection"),
    "nonsense": (says(b"HTTP/1.1 400 Bad Request\r\n"), "not JSON"),
    "bad UTF-8": (says(b'{"result":{"version":"\xff","protocol":20}}\n'), "not JSON"),
    "too deep": (says(b'{"x":' + b"[" * 200_000 + b"\n"), "not JSON"),
    "another shape": (says([1, 2]), "does not understand"),
    "no result": (says({"id": "farpane"}), "no result"),
    "endless": (flood, "over 8 MB"),
    "stopping": (says({"error": {"code": "server_unavailable", "message": "bye"}}), "stopping or restarting"),
    "old": (says({"result": {"type": "pong", "version": "0.8.0", "protocol": 19}}), "0.8.0 is too old"),
}
