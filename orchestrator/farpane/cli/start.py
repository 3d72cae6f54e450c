"""`farpane start`."""

import json
from pathlib import Path

import click

from farpane.cli.send import message_text
from farpane.client import connect


@click.command()
@click.argument("agent")
@click.argument("message", nargs=-1)
@click.option("-C", "--cwd", type=click.Path(path_type=Path), default=".", help="Start in this folder.")
@click.option("--profile", metavar="NAME", help="A profile in config.toml.")
@click.option("--backend", metavar="NAME", help="tmux or herdr.")
@click.option("--worktree", metavar="BRANCH", help="Start on a new branch, in a new git worktree.")
@click.option("--id", metavar="KEY", help="The same key again starts nothing, so a retry is safe.")
@click.option("--json", "as_json", is_flag=True, help="Print the result of session.start.")
def start(message: tuple[str, ...], cwd: Path, as_json: bool, **params: str | None) -> None:
    """Start an agent in a new pane, and print the session's id. A MESSAGE of - is read from stdin."""
    text = message_text(message) or None
    with connect() as client:
        started = client.call("session.start", cwd=str(cwd.absolute()), message=text, **params)
    click.echo(json.dumps(started) if as_json else started["session"]["id"])
