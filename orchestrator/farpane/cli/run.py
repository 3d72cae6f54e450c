"""`farpane run`."""

import sys

import click

from farpane.agents.invocations import PROGRAMS
from farpane.shell.running import run_agent


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("agent", type=click.Choice(PROGRAMS))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(agent: str, arguments: tuple[str, ...]) -> None:
    """Run an agent here, in a pane that the phone can reach."""
    sys.exit(run_agent(agent, arguments))
