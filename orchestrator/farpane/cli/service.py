"""`farpane service`."""

import os
import sys
import time

import click

from farpane.client import connect
from farpane.config import load_config
from farpane.hosting.service import Supervisor, farpane_service
from farpane.hosting.supervisors import supervisor_of
from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal
from farpane.server.listener import listen
from farpane.server.lock import running_url
from farpane.shell.valet import become

PATIENCE = 30


def own_supervisor() -> Supervisor:
    return supervisor_of(farpane_service("farpane", "Farpane", "serve"))


def start_service(supervisor: Supervisor) -> str:
    """Install or restart it, and return its URL once it answers."""
    config = load_config(config_file())
    if not supervisor.running():
        if url := running_url(state_folder()):
            raise Refusal("already_running", f"Farpane is already running at {url}. Stop it, then try again.")
        listen(config.host, config.port).close()  # a port in use is refused here, rather than in the log
    supervisor.install()
    deadline = time.monotonic() + PATIENCE
    while not (url := _answering()):
        if time.monotonic() > deadline:
            raise Refusal("service_failed", "The service did not come up. `farpane service logs` says why.")
        time.sleep(0.1)
    click.echo(f"The service is running, from {supervisor.file}.")
    if caveat := supervisor.caveat():
        click.echo(caveat)
    return url


def _answering() -> str | None:
    try:
        with connect() as client:
            client.socket.settimeout(PATIENCE)
            client.call("ping")
    except (Refusal, TimeoutError):
        return None
    return running_url(state_folder())


@click.group()
def service() -> None:
    """Keep Farpane running, with systemd or launchd."""


@service.command()
def install() -> None:
    """Start it now and at each login. Run it again to restart it."""
    url = start_service(own_supervisor())
    click.echo(f"Farpane is at {url}. `farpane pair` adds a phone.")


@service.command()
def status() -> None:
    """Say whether it is running. The exit status is 3 if not."""
    supervisor = own_supervisor()
    if not supervisor.installed():
        click.echo("The service is not installed. `farpane service install` installs it.")
    elif not (supervisor.running() and (url := _answering())):
        click.echo("The service is installed, but not running. `farpane service logs` says why.")
    else:
        click.echo(f"The service is running, at {url}. {supervisor.caveat() or ''}".rstrip())
        return
    sys.exit(3)


@service.command()
@click.option("-n", "lines", type=click.IntRange(0), default=100, metavar="N", help="How many lines; 100.")
@click.option("-f", "--follow", is_flag=True, help="Keep printing new lines.")
def logs(lines: int, follow: bool) -> None:
    """Print the end of its log."""
    supervisor = own_supervisor()
    if not supervisor.installed():
        raise Refusal("no_service", "The service is not installed. `farpane service install` installs it.")
    sys.exit(become(supervisor.log_command(lines, follow), os.environ))


@service.command()
def uninstall() -> None:
    """Stop and remove it. Agents, devices and config stay."""
    supervisor = own_supervisor()
    if not supervisor.installed():
        click.echo("The service is not installed.")
        return
    supervisor.uninstall()
    click.echo("The service is removed. Your agents are still running.")
