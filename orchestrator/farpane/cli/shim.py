"""`farpane shim`."""

import click

from farpane.shell.shim import SHELLS, install_shim, login_shell, uninstall_shim


@click.group()
def shim() -> None:
    """Make plain `claude` and `codex` start in a pane."""


@shim.command()
@click.option("--shell", type=click.Choice(SHELLS), help="By default, your login shell.")
def install(shell: str | None) -> None:
    """Add two functions to your shell's start-up file."""
    file = install_shim(shell or login_shell())
    click.echo(f"Added the shim to {file}. It works in new terminals; FARPANE_DISABLE=1 skips it.")


@shim.command()
def uninstall() -> None:
    """Remove them, and leave the file as it was."""
    files = ", ".join(map(str, uninstall_shim()))
    click.echo(f"Removed the shim from {files}. Open terminals keep it." if files else "There is no shim.")
