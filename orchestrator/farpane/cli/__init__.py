"""The `farpane` command. Each subcommand is imported only when it is run, so that quick ones stay quick."""

import importlib
from typing import Any

import click

from farpane.refusal import Refusal

# Each names a module in this package, and the click command in it. The summaries spare --help importing them.
COMMANDS = {
    "answer": "Show a session's dialog, and answer it.",
    "attach": "Bring a session's pane to this terminal.",
    "audit": "Show who changed what.",
    "connector": "Offer chosen folders to claude.ai, or to another MCP client.",
    "demo": "Try Farpane on scripted agents.",
    "devices": "List, rename or revoke paired browsers and tokens.",
    "doctor": "Check everything, and say how to fix what fails.",
    "host": "List the sessions of other machines here, over ssh.",
    "inspect": "Show how Farpane reads a screen.",
    "ls": "List the sessions.",
    "pair": "Show a new code that pairs one phone or browser.",
    "rpc": "Join standard input and output to this machine's server.",
    "run": "Run an agent here, in a pane that the phone can reach.",
    "send": "Send a message to a session.",
    "serve": "Run the server, and show how to pair a phone.",
    "service": "Keep Farpane running, with systemd or launchd.",
    "setup": "Choose how your phone reaches Farpane, and pair it.",
    "shim": "Make plain `claude` and `codex` start in a pane.",
    "start": "Start an agent in a new pane.",
    "tail": "Print the end of a session's conversation.",
    "token": "Make bearer tokens for scripts.",
    "wait": "Wait until a session is idle, needs you or ends.",
}
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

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
