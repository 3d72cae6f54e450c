"""`farpane host`. Only this machine's user can add one: no method does."""

from typing import Any

import click

from farpane.cli.columns import echo_columns
from farpane.cli.opening import audited, opened_state
from farpane.client import connect
from farpane.machines.addresses import PROGRAM, Addresses
from farpane.refusal import Refusal


@click.group(invoke_without_command=True)
@click.pass_context
def host(context: click.Context) -> None:
    """List the sessions of other machines here, over ssh."""
    if not context.invoked_subcommand:
        context.invoke(list_hosts)


@host.command()
@click.argument("name")
@click.argument("destination")
@click.option("--farpane", "program", metavar="PATH", default=PROGRAM, help="Where it is on that machine.")
def add(name: str, destination: str, program: str) -> None:
    """Add the machine that `ssh DESTINATION` reaches, and try it."""
    with opened_state() as state, audited(state, "host.add") as act:
        name = act.subject = Addresses(state).add(name, destination, program).name
    if not (found := _states("hosts.retry", name=name).get(name)):
        click.echo(f"Added {name}. Farpane connects to it once it is running.")
    elif found["state"] == "online":
        click.echo(f"Added {name}. It is online.")
    else:
        click.echo(f"Added {name}. It is offline, and Farpane keeps trying.\n{found['message']}")


@host.command("list")
def list_hosts() -> None:
    """Show each host, and what is wrong with any that is offline."""
    with opened_state() as state:
        addresses = Addresses(state).all()
    if not addresses:
        click.echo("No hosts yet. `farpane host add NAME DESTINATION` adds one.")
        return
    states = _states("sessions.list")
    unknown = {"state": "unknown", "message": "Farpane is not running here."}
    rows = [(each.name, each.destination, states.get(each.name, unknown)) for each in addresses]
    cells = ((name, destination, now["state"], now["message"] or "") for name, destination, now in rows)
    echo_columns([("NAME", "DESTINATION", "STATE", ""), *cells])


@host.command()
@click.argument("name")
def remove(name: str) -> None:
    """Stop listing a machine. Nothing changes there."""
    with opened_state() as state, audited(state, "host.remove") as act:
        Addresses(state).remove(name)
        act.subject = name.lower()
    _states("hosts.retry", name=name)
    click.echo(f"Removed {name.lower()}.")


def _states(method: str, **params: str) -> dict[str, Any]:
    """By name. Empty when the server is not running."""
    try:
        with connect() as client:
            return {each["name"]: each for each in client.call(method, **params)["hosts"]}
    except Refusal as refusal:
        if refusal.reason != "not_running":
            raise
        return {}
