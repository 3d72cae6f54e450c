"""`farpane audit`."""

import time

import click
import msgspec

from farpane.access.trail import LIMIT, STRANGER_LIMIT, Trail
from farpane.cli.columns import echo_columns
from farpane.cli.opening import opened_state
from farpane.wire.access import AuditEntry


@click.command()
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, LIMIT + STRANGER_LIMIT, clamp=True),
    default=50,
    metavar="N",
    help="Show the last N entries. Default 50.",
)
@click.option("--json", "as_json", is_flag=True, help="Print each entry as a line of JSON.")
def audit(limit: int, as_json: bool) -> None:
    """Show who changed what, oldest first. The server need not be running."""
    with opened_state() as state:
        entries = Trail(state).latest(limit)[::-1]
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(entries), nl=False)
    elif entries:
        echo_columns([("TIME", "DEVICE", "ACTION", "SESSION", "ON", "OUTCOME"), *map(_row, entries)])
    else:
        click.echo("Nothing has been recorded yet.")


def _row(entry: AuditEntry) -> list[str]:
    at = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry.at / 1000))
    cells = at, entry.device, entry.action, entry.session, entry.subject, entry.outcome
    return [cell or "-" for cell in cells]
