"""`farpane ls`."""

import json

import click

from farpane.cli.columns import echo_columns
from farpane.client import connect

_COLUMNS = ("id", "status", "agent", "pane", "project", "title")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the result of sessions.list.")
def ls(as_json: bool) -> None:
    """List the sessions."""
    with connect() as client:
        listing = client.call("sessions.list")
    if as_json:
        click.echo(json.dumps(listing))
        return
    for host in listing["hosts"]:
        if host["message"]:
            click.echo(host["message"], err=True)
    if not listing["sessions"]:
        click.echo("No agent is running in a pane.", err=True)
        return
    rows = ([session[name] for name in _COLUMNS] for session in listing["sessions"])
    echo_columns([map(str.upper, _COLUMNS), *rows])
