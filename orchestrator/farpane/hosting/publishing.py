"""The connector's public URL, and the tunnel that ngrok keeps for it."""

import ipaddress
import shutil
from contextlib import suppress
from urllib.parse import urlsplit

from farpane.access.hosts import is_loopback, parse_origin
from farpane.config import Config
from farpane.hosting.programs import output
from farpane.hosting.service import Service, farpane_service
from farpane.hosting.tailscale import Tailscale, is_tailnet
from farpane.refusal import Refusal

_PRIVATE_ENDINGS = (".local", ".lan", ".internal", ".home.arpa", ".localhost")


def connector_origin(typed: str) -> str:
    """As a browser would write it. The `/mcp` that a client is given may be left on."""
    text = typed.strip().lower().rstrip("/").removesuffix("/mcp")
    origin = parse_origin(text if "://" in text else f"https://{text}")
    if not origin or origin.port > 65535:
        raise Refusal("bad_url", f"{typed!r} is not a URL with no path, such as https://mcp.example.com.")
    if origin.scheme != "https" and not is_loopback(origin.name):
        raise Refusal("bad_url", f"{typed!r} is not HTTPS. Plain HTTP is accepted only for loopback.")
    return origin.url


def check_apart(config: Config, url: str | None, port: int) -> None:
    """What leads to the connector is public, so none of it may be what leads to the app."""
    if port and port == config.port:
        raise Refusal("port_busy", f"Port {port} is the app's. Give the connector another with --port.")
    if url and parse_origin(url) == parse_origin((config.public_url or "").rstrip("/")):
        raise Refusal("bad_url", f"{url} is the app's address. The connector needs one of its own.")


def obstacles(url: str, local_port: int) -> list[str]:
    """Why claude.ai would not reach `url`. Another client still might."""
    parts, found = urlsplit(url), []
    if parts.port:
        found.append(
            f"claude.ai is reported to connect only to port 443, and this URL has port {parts.port}."
        )
    if is_tailnet(url) and not is_funnelled(parts.port or 443, local_port):
        found.append(
            "claude.ai calls from the internet, and cannot reach a tailnet-only address. "
            "`farpane connector setup --funnel` makes a public one."
        )
    elif _is_private(parts.hostname or ""):
        found.append(f"claude.ai calls from the internet, and {parts.hostname} is not a public address.")
    return found


def connector_service() -> Service:
    return farpane_service("farpane-connector", "Farpane's connector", "connector", "serve")


def ngrok_service(*command: str) -> Service:
    return Service("farpane-ngrok", "ngrok, for Farpane's connector", command, {})


def ngrok_command(url: str, local_port: int) -> list[str]:
    if not (program := shutil.which("ngrok")):
        raise Refusal("no_ngrok", "ngrok is not installed. Get it from https://ngrok.com/download.")
    output(program, "config", "check", fix="Run `ngrok config add-authtoken TOKEN`, then try again.")
    # Its inspector would keep every request, tokens included, where any local user can read them.
    return [
        program,
        "http",
        f"127.0.0.1:{local_port}",
        f"--url={url}",
        "--inspect=false",
        "--log=stderr",
        "--log-level=warn",
    ]


def is_funnelled(port: int, local_port: int) -> bool:
    with suppress(Refusal):
        return port in Tailscale().public_ports(local_port)
    return False


def _is_private(name: str) -> bool:
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return "." not in name or name.endswith(_PRIVATE_ENDINGS)
