"""The ways in for a phone. Each comes to changes in config.toml, where None removes a key."""

from collections.abc import Sequence

from farpane.access.hosts import is_loopback, parse_origin
from farpane.config import Config
from farpane.refusal import Refusal

Changes = dict[str, object]


def through_tailscale(config: Config, url: str, logins: Sequence[str] | None) -> Changes:
    """With `logins` of None, those in the config stay."""
    changes: Changes = {"public_url": url}
    if config.host != "127.0.0.1":
        changes["host"] = None  # Serve is given that address, and it is the default
    if logins is not None:
        changes["tailscale_logins"] = list(logins) or None
    return changes


def through_proxy(config: Config, url: str) -> Changes:
    changes: Changes = {"public_url": url}
    if url != config.public_url:
        changes["tailscale_logins"] = None  # only Serve names a login, so they would lock everyone out
    # With a URL already set, an open address is the user's choice, for a proxy on another machine.
    if not config.public_url and config.host == "0.0.0.0":
        changes["host"] = None
    return changes


def over_wifi(config: Config) -> Changes:
    host = "0.0.0.0" if is_loopback(config.host) else config.host
    return {"host": host, "public_url": None, "tailscale_logins": None}


def https_url(typed: str) -> str:
    """As a browser would write its origin."""
    text = typed.strip().rstrip("/")
    origin = parse_origin(text if "://" in text else f"https://{text}")
    if not origin or origin.port > 65535:
        raise Refusal("bad_url", f"{typed!r} is not a URL with no path, such as https://desk.example.com.")
    if origin.scheme != "https":
        raise Refusal("bad_url", f"{typed!r} is not HTTPS. For plain HTTP at home, choose Wi-Fi (--lan).")
    return origin.url
