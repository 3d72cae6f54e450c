"""`farpane connector`."""

import sqlite3
import sys
import time
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import click

from farpane.cli.columns import echo_columns
from farpane.cli.connector_process import being_the_connector, connector_folder, connector_url
from farpane.cli.connector_setup import setup, stop, warn_of_obstacles
from farpane.cli.opening import audited, opened_state
from farpane.cli.serve import exit_on_signals
from farpane.config import load_config
from farpane.connector.consents import Consents
from farpane.connector.handshake import Handshake
from farpane.connector.projects import Projects
from farpane.hosting.publishing import check_apart, connector_origin
from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal
from farpane.server.listener import listen
from farpane.server.signals import stop_signals
from farpane.wire.connector import ConsentRequest

_NO_FOLDERS = "No folders yet. `farpane connector add FOLDER` offers one."


@click.group(commands=[setup, stop])
@click.pass_context
def connector(context: click.Context) -> None:
    """Offer chosen folders to claude.ai, or to another MCP client."""
    if context.invoked_subcommand != "stop" and not find_spec("mcp"):
        raise Refusal(
            "no_connector",
            "This needs Farpane's connector extra. Install Farpane again as farpane[connector], "
            "or run it from its checkout with `uv run --extra connector farpane`.",
        )


@connector.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--network", is_flag=True, help="Let its shell use the network.")
def add(folder: Path, network: bool) -> None:
    """Offer a folder. Add it again to turn its network on or off."""
    with opened_state() as state, audited(state, "connector.add") as act:
        project = Projects(state).add(folder, network)
        act.subject = project.name
        Consents(state, state_folder()).announce()
    click.echo(f"Offering {project.path} as {project.name}, with the network {'on' if network else 'off'}.")


@connector.command()
@click.argument("name")
def remove(name: str) -> None:
    """Stop offering a folder, given its name or its path. Its files stay."""
    with opened_state() as state, audited(state, "connector.remove") as act:
        projects = Projects(state)
        by_path = {project.path: project.name for project in projects.all()}
        if name not in by_path.values():
            name = by_path.get(Path(name).resolve(), name)
        projects.remove(name)
        act.subject = name
        Consents(state, state_folder()).announce()
    click.echo(f"No longer offering {name}.")


@connector.command("list")
def list_projects() -> None:
    """List the folders on offer."""
    with opened_state() as state:
        rows = [
            (each.name, "on" if each.network else "off", str(each.path)) for each in Projects(state).all()
        ]
    if rows:
        echo_columns([("NAME", "NETWORK", "FOLDER"), *rows])
    else:
        click.echo(_NO_FOLDERS)


@connector.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="On loopback. 0 picks a free port.")
@click.option("--base-url", metavar="URL", help="The address that leads to that port.")
@click.option("--stdio", is_flag=True, help="Serve one local client on standard input and output.")
@click.option("--no-sandbox", is_flag=True, help="Run shell commands with all of your rights.")
def serve(port: int | None, base_url: str | None, stdio: bool, no_sandbox: bool) -> None:
    """Run the connector in the foreground."""
    if stdio and (port is not None or base_url):
        raise click.UsageError("--stdio takes neither --port nor --base-url.")
    if no_sandbox:
        click.echo("Warning: with no sandbox, a client's commands can do whatever you can.", err=True)
    with opened_state() as state:
        if stdio:
            import anyio

            from farpane.connector.serving import serve_stdio

            anyio.run(partial(serve_stdio, state, state_folder(), stop_signals(), sandbox=not no_sandbox))
        else:
            _serve_http(state, port, base_url, sandbox=not no_sandbox)


def _serve_http(state: sqlite3.Connection, port: int | None, typed: str | None, *, sandbox: bool) -> None:
    exit_on_signals()
    config = load_config(config_file())
    port = config.connector_port if port is None else port
    typed = typed or config.connector_url
    public = connector_origin(typed) if typed else None
    check_apart(config, public, port)
    with being_the_connector() as publish, listen("127.0.0.1", port) as listener:
        from farpane.connector.serving import create_app
        from farpane.server.running import run_app

        port = listener.getsockname()[1]
        url = public or f"http://127.0.0.1:{port}"
        consents = Consents(state, state_folder())

        def announce() -> None:
            publish(url)
            click.echo(f"The connector is listening on 127.0.0.1, port {port}. Ctrl+C stops it.")
            click.echo(f"Its URL is {url}/mcp")
            if url.startswith("https:"):
                warn_of_obstacles(url, port)
            if not Projects(state).all():
                click.echo(_NO_FOLDERS)

        def show(request: ConsentRequest) -> None:
            with suppress(BrokenPipeError):
                click.echo(_described(request, consents))

        app = create_app(state, state_folder(), url, Handshake(connector_folder()), show, sandbox=sandbox)
        run_app(cast(Any, app), listener, announce)


@connector.command()
def status() -> None:
    """Show its URL, the last handshake step, and codes for waiting requests. Exits 3 if it is not running."""
    if url := connector_url():
        click.echo(f"The connector is running, at {url}/mcp")
    else:
        click.echo("The connector is not running. `farpane connector setup` starts it.")
    if last := Handshake(connector_folder()).last():
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(last.at))
        click.echo(f"Last step: {last.step}, at {when}. {last.explain()}")
    else:
        click.echo("No client has reached it yet.")
    if not url:
        sys.exit(3)
    with opened_state() as state:
        consents = Consents(state, state_folder())
        for request in consents.waiting().requests:
            click.echo(_described(request, consents))


def _described(request: ConsentRequest, consents: Consents) -> str:
    return (
        f"\nRequest {request.number}: {request.client!r} asks to connect, by way of {request.host}.\n"
        f"If you began this, and your page shows {request.number}, type {consents.invite(request.id)} there."
    )
