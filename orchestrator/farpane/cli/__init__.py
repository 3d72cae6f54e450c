"""The `farpane` command. Each subcommand is imported only when it is run, so that quick ones stay quick."""

import importlib
from typing import Any

import click

from farpane.refusal import Refusal

# Each names a module in this package, and the click command in it.
COMMANDS = (
    "answer",
    "attach",
    "audit",
    "connector",
    "demo",
    "devices",
    "doctor",
    "host",
    "inspect",
    "ls",
    "pair",
    "rpc",
    "run",
    "send",
    "serve",
    "service",
    "setup",
    "shim",
    "start",
    "tail",
    "token",
    "wait",
)
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in _OWN_OPTIONS):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="farpane", message="farpane %(version)s")
def main() -> None:
    """Answer and continue the coding agents in your terminal panes from your phone.

    With no command, `farpane` runs `farpane serve`.
    """
