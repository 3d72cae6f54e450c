"""The process that signs, encrypts and posts. It ends with its standard input."""

import asyncio
import re
import socket
import ssl
import sys
import time
from functools import cache, partial

import aiohttp
import certifi
import msgspec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from py_vapid.utils import b64urlencode
from pywebpush import WebPusher
from yarl import URL

from farpane.push.endpoints import is_allowed
from farpane.push.jobs import Answer, Generate, Job, Keys, Post, Sign

PATIENCE = 10
TOKEN_LIFE = 12 * 3600  # services refuse more than 24 hours, by their own clocks
_LONGEST_REASON = 200


class PrivateAddress(OSError):
    pass


def generate() -> Keys:
    vapid = Vapid()
    vapid.generate_keys()
    private = vapid.private_key.private_numbers().private_value.to_bytes(32)
    public = vapid.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return Keys(b64urlencode(private), b64urlencode(public))


def sign(job: Sign) -> str:
    vapid = Vapid.from_raw(job.private.encode())
    vapid.conf["no-strict"] = True  # its own check of `sub` refuses a URL with a path
    claims = {"aud": job.audience, "sub": job.contact, "exp": int(time.time()) + TOKEN_LIFE}
    return str(vapid.sign(claims)["Authorization"])


async def post(job: Post) -> Answer:
    to = job.subscription
    try:
        pusher = WebPusher({"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}})
        body = pusher.encode(job.body.encode())["body"]
    except ValueError:
        return Answer("refused", "This device's keys are not valid. Turn notifications off and on again.")
    # pywebpush's own sending follows redirects, and reads an answer of any size.
    headers = job.headers | {"Content-Encoding": "aes128gcm"}
    try:
        # An endpoint is opaque, and aiohttp would rewrite its escapes.
        async with _client(job.loopback_port).post(
            URL(to.endpoint, encoded=True), data=body, headers=headers, allow_redirects=False
        ) as response:
            text = (await response.content.read(4096)).decode(errors="replace")
            return _answer(response.status, text or response.reason or "")
    except TimeoutError:
        return Answer("unreachable", f"The push service did not answer within {PATIENCE} seconds.")
    except (aiohttp.ClientError, ValueError) as error:
        cause = error.__cause__
        if isinstance(cause, PrivateAddress):
            return Answer(
                "refused", "The push service's name leads to a private address, so nothing was sent."
            )
        # The text of aiohttp's own errors can hold the endpoint, which is a secret.
        reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else type(error).__name__
        return Answer("unreachable", f"The push service cannot be reached: {reason}.")


def _answer(status: int, text: str) -> Answer:
    if 200 <= status < 300:
        return Answer("accepted", "Accepted, not confirmed by this phone.")
    named = re.search(r'"(?:reason|message)"\s*:\s*"([^"]+)"', text)
    reason = " ".join((named[1] if named else text).split())[:_LONGEST_REASON].rstrip(".")
    message = f"The push service answered {status}: {reason}."
    if status in (404, 410):
        return Answer("gone", f"{message} This subscription has ended.")
    return Answer("unreachable" if status in (408, 429) or status >= 500 else "refused", message)


@cache
def _trust() -> ssl.SSLContext:
    """The system's authorities, and certifi's: python.org's macOS builds have none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


@cache
def _client(loopback_port: int | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=_trust(), socket_factory=partial(_guarded, loopback_port)),
        timeout=aiohttp.ClientTimeout(total=PATIENCE),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


def _guarded(loopback_port: int | None, target: aiohttp.AddrInfoType) -> socket.socket:
    """Sees the very address that the socket will connect to, so DNS cannot change its answer after."""
    family, kind, protocol, _, address = target
    if not is_allowed(str(address[0]), int(address[1]), loopback_port):
        raise PrivateAddress
    return socket.socket(family, kind, protocol)


async def _do(line: bytes) -> None:
    number, job = msgspec.json.decode(line, type=tuple[int, Job])
    result = (
        generate() if isinstance(job, Generate) else sign(job) if isinstance(job, Sign) else await post(job)
    )
    sys.stdout.buffer.write(msgspec.json.encode((number, result)) + b"\n")
    sys.stdout.flush()


async def main() -> None:
    # Loading certificates and OpenSSL's curves takes longer than a push may.
    _trust()
    generate()
    lines = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
    async with asyncio.TaskGroup() as tasks:
        async for line in lines:
            tasks.create_task(_do(line))


if __name__ == "__main__":
    asyncio.run(main())
