"""`farpane demo`."""

import os
import shlex

import click

from farpane.cli.serve import address_options, exit_on_signals, run_server, with_address
from farpane.config import Config
from farpane.demo.stage import staged


@click.command()
@address_options
def demo(port: int | None, lan: bool, host: str | None) -> None:
    """Try Farpane on scripted agents. It needs no account, and leaves nothing behind."""
    config = with_address(Config(port=0), port, lan, host)
    exit_on_signals()
    with staged() as environment:
        os.environ.update(environment)
        attach = shlex.join(["tmux", "-S", environment["FARPANE_TMUX_SOCKETS"], "attach", "-t", "shop"])
        pair = f"FARPANE_HOME={shlex.quote(environment['FARPANE_HOME'])} farpane pair"
        click.echo(f"The demo's agents are scripted, and run nothing.\nSee one at the desk: {attach}")
        click.echo(f"Pair another device: {pair}\n")
        run_server(config, "farpane demo")
