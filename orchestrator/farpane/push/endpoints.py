"""Where a push may go, and whom it names as its sender. Pure."""

import ipaddress
import re
from urllib.parse import urlsplit

from farpane.refusal import Refusal

# For a server with no public name. Apple wants a real domain, and this one names no person.
NO_CONTACT = "https://www.rfc-editor.org/rfc/rfc8292"

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")
_PUBLIC_NAME = re.compile(
    r"([a-z0-9-]+\.)+(?!(localhost|local|invalid|test|example|internal|lan|home|arpa)\Z)[a-z][a-z0-9-]+"
)


def is_allowed(host: str, port: int, loopback_port: int | None = None) -> bool:
    """Whether a socket may connect to this numeric address: a public one, or the one mock that was named."""
    address = ipaddress.ip_address(host)
    if address.is_loopback:
        return port == loopback_port
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64:
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address not in _IPV6_UNICAST or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast


def audience(endpoint: str, loopback_port: int | None = None) -> str:
    """The endpoint's origin. Refuses what can be told without DNS; the worker checks the rest."""
    try:
        url = urlsplit(endpoint)
        host, port = url.hostname or "", url.port or 443
    except ValueError:
        raise _bad("is not a URL") from None
    if url.scheme != "https":
        raise _bad("must be https")
    if not re.fullmatch(r"[!-~]+", endpoint) or not re.fullmatch(r"[\w.-]+(:\d+)?", url.netloc):
        raise _bad("must have a host name, with no user name, spaces or other stray characters")
    try:
        allowed = is_allowed("127.0.0.1" if host == "localhost" else host, port, loopback_port)
    except ValueError:
        allowed = True
    if not allowed:
        raise _bad("must not be a private address")
    return f"https://{host}" if port == 443 else f"https://{host}:{port}"


def contact(*urls: str | None) -> str:
    """The first of `urls` with a public name. Apple answers BadJwtToken to localhost, .local and .invalid."""
    names = ((url or "").partition("://")[2].rstrip("/").partition(":")[0].lower() for url in urls)
    return next((f"https://{name}" for name in names if _PUBLIC_NAME.fullmatch(name)), NO_CONTACT)


def _bad(problem: str) -> Refusal:
    return Refusal("bad_endpoint", f"A push endpoint {problem}.")
