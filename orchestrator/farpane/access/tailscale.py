"""The Tailscale login that `tailscale serve` vouches for. It narrows who may ask, and admits nobody."""

from collections.abc import Iterable
from email.policy import default as email_policy

from farpane.access.hosts import is_loopback
from farpane.refusal import Refusal


class TailscaleLogins:
    def __init__(self, trusted: Iterable[str]) -> None:
        self._trusted = {login.casefold() for login in trusted}

    def check(self, given: list[str], came_from: str, arrived_at: str) -> None:
        """`given` holds each Tailscale-User-Login header. Funnel and tagged devices come with none."""
        if not self._trusted:
            return
        # Serve replaces a client's copy of the header. Anyone who connects directly can write their own.
        from_this_machine = came_from == arrived_at or is_loopback(came_from.removeprefix("::ffff:"))
        if len(given) != 1 or not from_this_machine:
            raise Refusal(
                "no_tailscale_login",
                "tailscale_logins is set, so Farpane answers only people who come through `tailscale serve`.",
            )
        # Serve encodes a login that is not ASCII as a mail header would be.
        login = str(email_policy.header_factory("login", given[0]))
        if login.casefold() not in self._trusted:
            raise Refusal("bad_tailscale_login", f"{login[:80]!r} is not in tailscale_logins in config.toml.")
