"""Tailscale Serve and Funnel, through the `tailscale` command of 1.52 and later.

That command replaces whatever a port had, and makes the whole port private or public. So an entry is
only ever added on a port that has nothing.
"""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from farpane.hosting.programs import attempt, output
from farpane.refusal import Refusal

FIRST_PORT = 8443  # 443 is left for Funnel: a claude.ai connector can use no other
_MAC_APP = "/Applications/Tailscale.app/Contents/MacOS/Tailscale"
_OPERATOR = "If it was denied, run `sudo tailscale set --operator=$USER`, then try again."

Reply = TypeVar("Reply")


class _Node(Struct):
    name: str = msgspec.field(name="DNSName", default="")
    capabilities: dict[str, object] | None = msgspec.field(name="CapMap", default=None)


class _Status(Struct, rename="pascal"):
    backend_state: str
    self: _Node | None = None
    cert_domains: list[str] | None = None


class _Handler(Struct, rename="pascal"):
    proxy: str = ""


class _Site(Struct, rename="pascal"):
    handlers: dict[str, _Handler] = {}


class _Listener(Struct, rename="upper"):
    https: bool = False


class _Entries(Struct, rename="pascal"):
    """Tailscale's ServeConfig. `web` and `allow_funnel` are keyed by "name:port"."""

    tcp: dict[int, _Listener] = msgspec.field(name="TCP", default_factory=dict)
    web: dict[str, _Site] = {}
    allow_funnel: dict[str, bool] = {}
    foreground: "dict[str, _Entries]" = {}

    def public(self) -> set[int]:
        own = {int(site.rpartition(":")[2]) for site, allowed in self.allow_funnel.items() if allowed}
        return own.union(*(each.public() for each in self.foreground.values()))

    def taken(self) -> set[int]:
        return self.public().union(self.tcp, *(each.taken() for each in self.foreground.values()))

    def leading_to(self, name: str, local_port: int) -> set[int]:
        """Without those in the foreground, which end with the command that made them."""
        targets = {f"http://{host}:{local_port}" for host in ("127.0.0.1", "localhost")}
        sites = {port: self.web.get(f"{name}:{port}", _Site()) for port, how in self.tcp.items() if how.https}
        roots = {port: site.handlers.get("/", _Handler()) for port, site in sites.items()}
        return {port for port, root in roots.items() if root.proxy.rstrip("/") in targets}


def is_tailnet(url: str | None) -> bool:
    return (urlsplit(url or "").hostname or "").endswith(".ts.net")


class Tailscale:
    """This machine on its tailnet. Refuses unless it is signed in and can have a certificate."""

    def __init__(self) -> None:
        if not (program := shutil.which("tailscale") or shutil.which(_MAC_APP)):
            raise Refusal(
                "no_tailscale",
                "Tailscale is not installed. Get it from https://tailscale.com/download, for this machine "
                "and the phone, then try again.",
            )
        self._program = program
        status = self._ask(_Status, "status")
        if status.backend_state != "Running" or not status.self:
            raise Refusal(
                "tailscale_down", f"Tailscale is not connected ({status.backend_state}). Run `tailscale up`."
            )
        self.name = status.self.name.rstrip(".")
        self.funnel_url = f"https://{self.name}"
        self._may_funnel = "funnel" in (status.self.capabilities or ())
        if self.name not in (status.cert_domains or ()):
            raise Refusal(
                "tailscale_no_https",
                "Your tailnet has HTTPS off. Turn on MagicDNS and HTTPS certificates at "
                "https://login.tailscale.com/admin/dns, then try again.",
            )

    def public_ports(self, local_port: int) -> set[int]:
        """Those on which Funnel shows `local_port` to the internet."""
        entries = self._entries()
        every = (entries, *entries.foreground.values())
        return {port for each in every for port in each.leading_to(self.name, local_port)} & entries.public()

    @contextmanager
    def serving(self, local_port: int, port: int | None = None) -> Iterator[str]:
        """Yields a private URL for `local_port`. An entry made here is removed again if the block fails."""
        entries = self._entries()
        ours = entries.leading_to(self.name, local_port) - entries.public() - {443}
        free = (each for each in itertools.count(FIRST_PORT) if each not in entries.taken())
        port = port or min(ours, default=next(free))
        url = f"https://{self.name}:{port}"
        if port in ours:
            yield url
            return
        if port == 443 or port in entries.taken():
            why = "is kept for Funnel" if port == 443 else "already has a Serve entry, which stays as it is"
            raise Refusal("port_taken", f"Tailscale's port {port} {why}. Choose another.")
        with self._entry("serve", port, local_port):
            yield url

    @contextmanager
    def funnelling(self, local_port: int) -> Iterator[str]:
        """As `serving`, for a public URL on port 443."""
        entries, url = self._entries(), self.funnel_url
        if 443 in entries.leading_to(self.name, local_port) & entries.public():
            yield url
            return
        if 443 in entries.taken():
            raise Refusal(
                "port_taken",
                "Tailscale's port 443 already has an entry, which Funnel would replace or make public. "
                "Move it to another port, or remove it with `tailscale serve --https=443 off`.",
            )
        # The command would print a link, then wait for it to be opened or else exit as if all were well.
        if not self._may_funnel:
            raise Refusal(
                "no_funnel",
                "Funnel is not allowed for this machine yet. Allow it as "
                "https://tailscale.com/kb/1223/funnel describes, then try again.",
            )
        with self._entry("funnel", 443, local_port):
            yield url

    def close_funnel(self, local_port: int) -> None:
        if 443 in self.public_ports(local_port):
            output(*self._command("funnel", 443), "off", fix=_OPERATOR)

    def _command(self, verb: str, port: int) -> tuple[str, ...]:
        # With no path, `off` removes every path on the port.
        return self._program, verb, f"--https={port}", "--set-path=/"

    @contextmanager
    def _entry(self, verb: str, port: int, local_port: int) -> Iterator[None]:
        command = self._command(verb, port)
        output(*command, "--bg", f"http://127.0.0.1:{local_port}", fix=_OPERATOR)
        try:
            yield
        except BaseException:
            attempt(*command, "off")
            raise

    def _entries(self) -> _Entries:
        return self._ask(_Entries, "serve", "status")

    def _ask(self, kind: type[Reply], *question: str) -> Reply:
        answer = output(self._program, *question, "--json", fix="Start Tailscale, then try again.")
        try:
            return msgspec.convert(msgspec.json.decode(answer.strip() or "{}") or {}, kind, str_keys=True)
        except msgspec.DecodeError as error:
            raise Refusal(
                "tailscale_unreadable",
                f"`tailscale {' '.join(question)} --json` could not be read ({error}). Update Tailscale.",
            ) from None
