"""`farpane devices`."""

import time

import click

from farpane.access.devices import REVOCATION_FILE, Devices
from farpane.cli.opening import opened_state
from farpane.locations import state_folder


@click.group(invoke_without_command=True)
@click.pass_context
def devices(context: click.Context) -> None:
    """List or revoke paired browsers and tokens."""
    if context.invoked_subcommand:
        return
    with opened_state() as state:
        known = Devices(state).all()
    if not known:
        click.echo("No devices yet. `farpane pair` adds a browser, and `farpane token create NAME` a token.")
        return
    rows = [("NAME", "KIND", "ADDED")]
    rows += [(d.name, d.kind, time.strftime("%Y-%m-%d %H:%M", time.localtime(d.created))) for d in known]
    width = max(len(name) for name, _, _ in rows)
    for name, kind, added in rows:
        click.echo(f"{name:{width}}  {kind:7}  {added}")


@devices.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Lock a device out, and close its open connections."""
    with opened_state() as state:
        Devices(state).revoke(name)
    marker = state_folder() / REVOCATION_FILE
    marker.unlink(missing_ok=True)
    marker.touch(mode=0o600)
    click.echo(f"Revoked {name}.")
