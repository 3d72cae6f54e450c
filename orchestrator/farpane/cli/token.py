"""`farpane token`."""

import click

from farpane.access.devices import Devices
from farpane.cli.opening import audited, opened_state


@click.group()
def token() -> None:
    """Make bearer tokens for scripts."""


@token.command()
@click.argument("name")
def create(name: str) -> None:
    """Print a new token. It cannot be shown again; revoke it by NAME."""
    with opened_state() as state, audited(state, "token.create") as act:
        click.echo(Devices(state).add_token(name))
        act.subject = name
