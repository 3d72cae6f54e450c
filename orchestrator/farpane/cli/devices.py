"""`farpane devices`."""

import time

import click

from farpane.access.devices import REVOCATION_FILE, Devices
from farpane.cli.columns import echo_columns
from farpane.cli.opening import audited, opened_state
from farpane.locations import state_folder


@click.group(invoke_without_command=True)
@click.pass_context
def devices(context: click.Context) -> None:
    """List, rename or revoke paired browsers and tokens."""
    if context.invoked_subcommand:
        return
    with opened_state() as state:
        known = Devices(state).all()
    if not known:
        click.echo("No devices yet. `farpane pair` adds a browser, and `farpane token create NAME` a token.")
        return
    rows = [(d.name, d.kind, time.strftime("%Y-%m-%d %H:%M", time.localtime(d.created))) for d in known]
    echo_columns([("NAME", "KIND", "ADDED"), *rows])


@devices.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a device another name. It stays signed in."""
    with opened_state() as state, audited(state, "device.rename") as act:
        device = Devices(state).named(name)
        act.subject = device.name
        Devices(state).rename(device, new_name)
    click.echo(f"Renamed {device.name} to {new_name}.")


@devices.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Lock a device out, close its open connections and forget its passkey."""
    with opened_state() as state, audited(state, "device.revoke") as act:
        device = Devices(state).named(name)
        act.subject = device.name
        Devices(state).revoke(device)
        marker = state_folder() / REVOCATION_FILE
        marker.unlink(missing_ok=True)
        marker.touch(mode=0o600)
    click.echo(f"Revoked {device.name}.")
