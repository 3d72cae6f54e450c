"""The Host allowlist and the Origin rule, which keep other sites' pages out."""

import ipaddress
import re
import socket
from typing import NamedTuple

from farpane.config import Config
from farpane.refusal import Refusal

_AUTHORITY = re.compile(r"(?:([a-z0-9_.-]{1,253})|\[([0-9a-f.]*:[0-9a-f:.]+)\])(?::([0-9]{1,5}))?")
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Authority(NamedTuple):
    name: str
    port: int | None


class Origin(NamedTuple):
    scheme: str
    name: str
    port: int

    @property
    def url(self) -> str:
        """As a browser writes it."""
        name = f"[{self.name}]" if ":" in self.name else self.name
        return f"{self.scheme}://{name}" + (
            "" if self.port == _DEFAULT_PORTS[self.scheme] else f":{self.port}"
        )


def parse_authority(text: str) -> Authority | None:
    """Read `name`, `name:port` or `[v6]:port`, and nothing else."""
    if not (match := _AUTHORITY.fullmatch(text.lower())):
        return None
    return Authority(match[1] or match[2], int(match[3]) if match[3] else None)


def parse_origin(text: str) -> Origin | None:
    scheme, _, rest = text.lower().partition("://")
    authority = parse_authority(rest)
    if scheme not in _DEFAULT_PORTS or not authority:
        return None
    return Origin(scheme, authority.name, authority.port or _DEFAULT_PORTS[scheme])


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


class Hosts:
    def __init__(self, config: Config) -> None:
        self._public = parse_origin((config.public_url or "").rstrip("/"))
        names = {"localhost", *config.allowed_hosts}
        if self._public:
            names.add(self._public.name)
        if not is_loopback(config.host):
            machine = socket.gethostname()
            short = machine.partition(".")[0]
            names |= {config.host, machine, short, f"{short}.local"} - {"0.0.0.0", "::"}
        self._names = {name.lower().strip("[]") for name in names}

    def check(self, host: str, origin: str | None, arrived_at: str) -> None:
        """Refuse a request unless its headers say it was meant for us, by our own page or by no page.

        `arrived_at` is this end of the connection: an address of this machine, whatever the network gave it.
        """
        authority = parse_authority(host)
        if not authority:
            raise Refusal("bad_host", "The Host header must be one name or address, with an optional port.")
        name = authority.name
        if not (name in self._names or name == arrived_at.removeprefix("::ffff:") or is_loopback(name)):
            fix = "If that name is yours, set public_url or allowed_hosts in config.toml."
            raise Refusal("bad_host", f"Farpane does not answer to {name}. {fix}")
        if origin is None:
            return
        page = parse_origin(origin)
        # The public URL's pages are ours whatever Host says, since a proxy may put its target there.
        # When Host names an HTTPS public URL, they alone are: a plain HTTP page of that name could be forged.
        same_host = page and _serves(authority, page) and not self.is_public_https(host)
        if not (same_host or (page and page == self._public)):
            raise Refusal(
                "bad_origin", "Farpane answers only its own pages, and this came from another site."
            )

    def is_public_https(self, host: str) -> bool:
        authority, public = parse_authority(host), self._public
        return bool(authority and public and public.scheme == "https" and _serves(authority, public))


def _serves(host: Authority, page: Origin) -> bool:
    return (host.name, host.port or _DEFAULT_PORTS[page.scheme]) == (page.name, page.port)
