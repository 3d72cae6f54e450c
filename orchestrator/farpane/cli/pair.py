"""`farpane pair`, and how an invitation looks in the terminal."""

import io
import json
import sys
from urllib.parse import urlsplit

import click

from farpane.access.hosts import is_loopback
from farpane.access.pairing import CODE_MINUTES, Invitation, Pairing
from farpane.cli.opening import audited, opened_state
from farpane.locations import state_folder
from farpane.refusal import Refusal
from farpane.server.lock import running_url


@click.command()
@click.option("--json", "as_json", is_flag=True, help='Print {"url", "code"} and nothing else.')
def pair(as_json: bool) -> None:
    """Show a new code that pairs one phone or browser."""
    with opened_state() as state:
        if not (url := running_url(state_folder())):
            raise Refusal(
                "not_running", "Farpane is not running. Start it with `farpane`, which shows a code."
            )
        with audited(state, "pair.invite"):
            invitation = Pairing(state).invite(url)
    if as_json:
        click.echo(json.dumps(invitation._asdict()))
    else:
        show_invitation(invitation)


def show_invitation(invitation: Invitation, command: str = "farpane") -> None:
    lines = [
        *_qr_code(invitation.url),
        f"Scan this, or open {click.style(invitation.url, underline=True)}",
        f"In the installed app, type {click.style(invitation.code, bold=True)}",
        f"The code pairs one device within {CODE_MINUTES} minutes.",
    ]
    if is_loopback(urlsplit(invitation.url).hostname or ""):
        lines += [
            "",
            f"Only this machine can connect. For a phone on the same Wi-Fi, run `{command} --lan`.",
            "To reach it from anywhere, over HTTPS and with push, run `farpane setup`.",
        ]
    click.echo("\n".join(lines))


def _qr_code(url: str) -> list[str]:
    if "utf" not in (sys.stdout.encoding or "").lower():
        return []
    import segno

    drawing = io.StringIO()
    segno.make_qr(url, error="l").terminal(drawing, compact=True, border=2)
    # The blocks are the light modules. Fixed colours keep it scannable under any terminal theme.
    return [*(click.style(row, fg=231, bg=16) for row in drawing.getvalue().splitlines()), ""]
