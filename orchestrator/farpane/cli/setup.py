"""`farpane setup`. Each step is undone if a later one fails."""

import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import click

from farpane.access.pairing import Pairing
from farpane.cli.opening import audited, opened_state
from farpane.cli.pair import show_invitation
from farpane.cli.service import own_supervisor, start_service
from farpane.config import Config, load_config
from farpane.hosting import ways
from farpane.hosting.probe import answering, probe
from farpane.hosting.service import Supervisor
from farpane.hosting.settings import changed_config
from farpane.hosting.tailscale import Tailscale, is_tailnet
from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal
from farpane.server.listener import base_url, listen
from farpane.server.lock import running_url

_WIFI_LACKS = "plain HTTP, so no notifications, installing, passkeys or dictation, and no encryption"
_MENU = f"""\
How will your phone reach this machine?

  1. Tailscale Serve: from anywhere, and private to your tailnet
  2. Your own HTTPS URL: cloudflared, ngrok, Caddy or another proxy
  3. Home Wi-Fi: {_WIFI_LACKS}
"""


@click.command()
@click.option("--tailscale", is_flag=True, help="Use Tailscale Serve.")
@click.option("--url", metavar="URL", help="Use your own HTTPS proxy or tunnel.")
@click.option("--lan", is_flag=True, help="Use the same Wi-Fi, over plain HTTP.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="The port that Farpane listens on.")
@click.option("--https-port", type=click.IntRange(1, 65535), metavar="N", help="Tailscale's port; not 443.")
@click.option("--login", "logins", multiple=True, metavar="LOGIN", help="Also require this Tailscale login.")
@click.option("--any-login", is_flag=True, help="Stop requiring a Tailscale login.")
@click.option("--check/--no-check", default=True, help="Whether to try --url before saving it.")
@click.option("--service/--no-service", default=None, help="Whether to install or restart the service.")
def setup(
    tailscale: bool,
    url: str | None,
    lan: bool,
    port: int | None,
    https_port: int | None,
    logins: tuple[str, ...],
    any_login: bool,
    check: bool,
    service: bool | None,
) -> None:
    """Choose how your phone reaches Farpane, keep it running, and pair. Safe to run again."""
    chosen = tailscale + (url is not None) + lan
    if chosen > 1 or not (chosen or sys.stdin.isatty()):
        raise click.UsageError("Give one of --tailscale, --url URL and --lan.")
    if (logins or any_login or https_port) and not tailscale:
        raise click.UsageError("--https-port, --login and --any-login go with --tailscale.")
    if logins and any_login:
        raise click.UsageError("Give --login or --any-login, not both.")
    before = load_config(config_file())
    if not (port := port or before.port):
        raise Refusal(
            "bad_config", "config.toml has port = 0, but a phone needs one that lasts. Give --port."
        )
    if not chosen:
        tailscale, url = _ask_way(before, port)
    url = None if url is None else ways.https_url(url)
    supervisor = _supervisor(service, ask=not chosen)
    with ExitStack() as steps:
        if tailscale:
            served = steps.enter_context(Tailscale().serving(port, https_port))
            changes = ways.through_tailscale(before, served, logins if logins or any_login else None)
        else:
            changes = ways.through_proxy(before, url) if url else ways.over_wifi(before)
        if port != before.port:
            changes["port"] = port
        config = steps.enter_context(changed_config(config_file(), changes))
        if url and check:
            _try(url, config, listening=port == before.port and bool(running_url(state_folder())))
        address = start_service(supervisor) if supervisor else _address_by_hand(config, before)
    _report(config, before)
    _invite(address)


def _ask_way(config: Config, port: int) -> tuple[bool, str | None]:
    """Whether to use Tailscale, and the user's own URL if they have one."""
    click.echo(_MENU)
    own = None if is_tailnet(config.public_url) else config.public_url
    way = click.prompt("Choose", type=click.IntRange(1, 3), default=2 if own else 1)
    if way != 2:
        return way == 1, None
    click.echo(f"Forward a whole host name to http://127.0.0.1:{port}, WebSockets included.")
    return False, click.prompt("Its URL", default=own)


def _supervisor(wanted: bool | None, *, ask: bool) -> Supervisor | None:
    """Unless told or asked, restart a service that there is, and install none."""
    if wanted is not None:
        return own_supervisor() if wanted else None
    try:
        supervisor = own_supervisor()
    except Refusal as refusal:
        if ask:
            click.echo(refusal.message)
        return None
    if supervisor.installed():
        return supervisor
    offer = ask and not running_url(state_folder())
    return supervisor if offer and click.confirm("Keep Farpane running as a service?", True) else None


def _try(url: str, config: Config, *, listening: bool) -> None:
    with ExitStack() as stack:
        if not listening:
            stack.enter_context(answering(stack.enter_context(listen(config.host, config.port))))
        try:
            probe(url, config.port)
        except Refusal as refusal:
            if refusal.reason != "turned_away":  # a running server has yet to learn the new name
                advice = "Nothing was changed; --no-check saves it untried."
                raise Refusal(refusal.reason, f"{refusal.message} {advice}") from None


def _address_by_hand(config: Config, before: Config) -> str | None:
    """None while a server runs with the earlier settings."""
    if running := running_url(state_folder()):
        return running if config == before and config.public_url in (None, running) else None
    with listen(config.host, config.port) as listener:
        return base_url(config, listener)


def _report(config: Config, before: Config) -> None:
    click.echo(f"Saved {config_file()}.")
    if not config.public_url:
        click.echo(f"Wi-Fi is {_WIFI_LACKS}. Use it only on a network that you trust.")
    if before.tailscale_logins and not config.tailscale_logins:
        click.echo("A Tailscale login is no longer required.")
    if before.public_url and before.public_url != config.public_url:
        click.echo(f"Phones that paired at {before.public_url} must pair again.")
        if is_tailnet(before.public_url):
            off = f"tailscale serve --https={urlsplit(before.public_url).port or 443} off"
            click.echo(f"Its Serve entry stays until you run `{off}`.")


def _invite(address: str | None) -> None:
    if not address:
        click.echo("Farpane is running with its earlier settings. Restart it, then run `farpane pair`.")
        return
    click.echo()
    with opened_state() as state, audited(state, "pair.invite"):
        show_invitation(Pairing(state).invite(address))
    if not running_url(state_folder()):
        click.echo("\nFarpane is not running yet. Start it with `farpane`, or `farpane service install`.")
