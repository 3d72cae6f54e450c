"""`farpane connector setup` and `stop`. Each step of setup is undone if a later one fails."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

from farpane.cli.connector_process import ask_to_stop, connector_url
from farpane.cli.service import PATIENCE
from farpane.config import Config, load_config
from farpane.hosting.probe import answering, probe
from farpane.hosting.publishing import (
    check_apart,
    connector_origin,
    connector_service,
    ngrok_command,
    ngrok_service,
    obstacles,
)
from farpane.hosting.service import Service, Supervisor
from farpane.hosting.settings import changed_config
from farpane.hosting.supervisors import supervisor_of
from farpane.hosting.tailscale import Tailscale, is_tailnet
from farpane.locations import config_file
from farpane.refusal import Refusal
from farpane.saving import contents, save
from farpane.server.listener import listen

_MENU = """\
claude.ai calls from the internet. How will it reach this machine?

  1. Tailscale Funnel
  2. ngrok, on your account's domain
  3. Your own HTTPS URL: a named Cloudflare tunnel, Caddy or another proxy
"""


@click.command()
@click.option("--funnel", is_flag=True, help="Use Tailscale Funnel, on port 443.")
@click.option("--ngrok", metavar="DOMAIN", help="Use ngrok, on this domain of your account.")
@click.option("--url", metavar="URL", help="Use your own HTTPS proxy or tunnel.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="The port that it listens on.")
@click.option("--check/--no-check", default=True, help="Whether to try the URL before saving it.")
@click.option("--service/--no-service", default=True, help="Whether to install the service.")
def setup(
    funnel: bool, ngrok: str | None, url: str | None, port: int | None, check: bool, service: bool
) -> None:
    """Give the connector a public URL, and keep it running. Safe to run again."""
    chosen = funnel + (ngrok is not None) + (url is not None)
    if chosen > 1 or not (chosen or sys.stdin.isatty()):
        raise click.UsageError("Give one of --funnel, --ngrok DOMAIN and --url URL.")
    before = load_config(config_file())
    port = port or before.connector_port
    if not chosen:
        funnel, ngrok, url = _ask_way(before, port)
    public = None if funnel else connector_origin(ngrok or url or "")
    check_apart(before, public, port)
    supervisor = _supervisor() if service else None
    if connector_url() and not (supervisor and supervisor.running()):
        raise Refusal("already_running", "The connector is running. Run `farpane connector stop` first.")
    listening = bool(connector_url()) and port == before.connector_port
    if not listening:
        listen("127.0.0.1", port).close()  # a tunnel must never be opened to another program's port
    with ExitStack() as steps:
        public = public or steps.enter_context(Tailscale().funnelling(port))
        warn_of_obstacles(public, port)
        if ngrok and service:
            steps.enter_context(_running(supervisor_of(ngrok_service(*ngrok_command(public, port)))))
        # Funnel's name can take minutes to appear in public DNS, and ngrok left to the user has yet to start.
        if check and (url or (ngrok and service)):
            _try(public, port, listening=listening, patience=PATIENCE if ngrok else 0)
        steps.enter_context(changed_config(config_file(), {"connector_url": public, "connector_port": port}))
        if supervisor:
            steps.enter_context(_running(supervisor))
            _wait(
                lambda: connector_url() == public,
                "The connector did not come up. `farpane connector serve` says why.",
            )
    if public != before.connector_url:
        _close_funnel(before, keep=public)
        if not (ngrok and service):
            _uninstall(ngrok_service())
    _report(public, port, supervisor, ngrok=bool(ngrok))


@click.command()
def stop() -> None:
    """End the connector, and remove its service and tunnel. Folders and grants stay."""
    with ExitStack() as steps:  # run last to first, each even if the one before it failed
        steps.callback(ask_to_stop)
        steps.callback(_uninstall, connector_service())
        steps.callback(_uninstall, ngrok_service())
        _close_funnel(load_config(config_file()))
    _wait(lambda: not connector_url(), "The connector was asked to stop, but is still running.")
    click.echo("The connector is stopped. `farpane devices` lists its grants, which stay until revoked.")


def warn_of_obstacles(url: str, port: int) -> None:
    for obstacle in obstacles(url, port):
        click.echo(f"Warning: {obstacle}", err=True)


def _ask_way(config: Config, port: int) -> tuple[bool, str | None, str | None]:
    """Whether to use Funnel, ngrok's domain, and the user's own URL."""
    click.echo(_MENU)
    way = click.prompt("Choose", type=click.IntRange(1, 3), default=1)
    if way == 1:
        return True, None, None
    if way == 2:
        return False, click.prompt("Your domain, from https://dashboard.ngrok.com/domains"), None
    click.echo(f"Forward a whole host name, on port 443, to http://127.0.0.1:{port}.")
    return False, None, click.prompt("Its URL", default=config.connector_url)


def _supervisor() -> Supervisor:
    try:
        return supervisor_of(connector_service())
    except Refusal as refusal:
        advice = "Give --no-service, then run `farpane connector serve` yourself."
        raise Refusal(refusal.reason, f"Neither systemd nor launchd is running for you. {advice}") from None


@contextmanager
def _running(supervisor: Supervisor) -> Iterator[None]:
    earlier = contents(supervisor.file)
    supervisor.install()
    try:
        yield
    except BaseException:
        if earlier is None:
            supervisor.uninstall()
        else:
            save(supervisor.file, earlier)
            supervisor.restart()
        raise


def _try(url: str, port: int, *, listening: bool, patience: float) -> None:
    deadline = time.monotonic() + patience
    with ExitStack() as stack:
        if not listening:
            stack.enter_context(answering(stack.enter_context(listen("127.0.0.1", port))))
        while True:
            try:
                return probe(url, port)
            except Refusal as refusal:
                if refusal.reason == "turned_away":
                    raise Refusal("bad_url", f"{url} leads to the app. Forward it to port {port}.") from None
                if time.monotonic() >= deadline:
                    advice = "Nothing was changed; --no-check saves it untried."
                    raise Refusal(refusal.reason, f"{refusal.message} {advice}") from None
            time.sleep(0.5)


def _wait(done: Callable[[], bool], otherwise: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise Refusal("service_failed", otherwise)
        time.sleep(0.1)


def _uninstall(service: Service) -> None:
    try:
        supervisor = supervisor_of(service)
    except Refusal:  # with no service manager, there is no service
        return
    if supervisor.installed():
        supervisor.uninstall()


def _close_funnel(config: Config, keep: str | None = None) -> None:
    """One left open would show the internet whatever takes the port next."""
    if is_tailnet(config.connector_url):
        try:
            if (tailscale := Tailscale()).funnel_url != keep:
                tailscale.close_funnel(config.connector_port)
        except Refusal as refusal:
            click.echo(f"Warning: Funnel may still be open. {refusal.message}", err=True)


def _report(url: str, port: int, supervisor: Supervisor | None, *, ngrok: bool) -> None:
    if not supervisor:
        tunnel = f", and `ngrok http 127.0.0.1:{port} --url={url} --inspect=false`" if ngrok else ""
        click.echo(f"Saved {config_file()}. Run `farpane connector serve`{tunnel}.")
    else:
        click.echo(f"The connector is running, from {supervisor.file}. {supervisor.caveat() or ''}".rstrip())
    click.echo(f"\nIn claude.ai's settings, add a custom connector with this URL:\n\n    {url}/mcp\n")
    click.echo("`farpane connector add FOLDER` offers a folder. `farpane connector status` shows progress.")
