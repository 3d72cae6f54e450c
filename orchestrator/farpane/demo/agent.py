"""The demo agent on its own: `python -m farpane.demo.agent`. Its faults are ones that tests need."""

import asyncio
import os
import signal
from collections.abc import Sequence
from pathlib import Path

import click

from farpane.demo.console import Console
from farpane.demo.session import DemoSession
from farpane.demo.steps import Secret, Step, StrangeMenu
from farpane.demo.stories import STORIES, turn_for
from farpane.demo.view import View


@click.command()
@click.option("--story", type=click.Choice(list(STORIES)), help="Open in the middle of this story.")
@click.option("--input-delay", default=0, metavar="MS", help="Read input this late.")
@click.option("--ignore-dialog-keys", is_flag=True, help="Let no key answer a dialog.")
@click.option("--menu-on", metavar="WORD", help="Draw an unknown menu for a message with this word.")
@click.option("--secret-on", metavar="WORD", help="Ask for a password for a message with this word.")
@click.option("--status-rows", default=0, metavar="N", help="Draw a status line of this many rows.")
@click.option("--trust-after", type=float, metavar="SECONDS", help="Start with a trust dialog, this late.")
def main(
    story: str | None,
    input_delay: int,
    ignore_dialog_keys: bool,
    menu_on: str | None,
    secret_on: str | None,
    status_rows: int,
    trust_after: float | None,
) -> None:
    """A scripted agent that looks like Claude Code from outside. It runs nothing."""
    # No default: its made-up transcripts must never land among real ones.
    if not (config_dir := os.environ.get("CLAUDE_CONFIG_DIR")):
        raise click.UsageError("Set CLAUDE_CONFIG_DIR to a scratch folder.")
    if not (os.isatty(0) and os.isatty(1)):
        raise click.UsageError("The demo agent needs a terminal.")

    def faulty_turn_for(message: str) -> Sequence[Step]:
        if menu_on and menu_on in message:
            return [StrangeMenu()]
        if secret_on and secret_on in message:
            return [Secret()]
        return turn_for(message)

    console = Console(View(status_rows), input_delay / 1000, ignore_dialog_keys)
    session = DemoSession(console, Path(config_dir), STORIES[story] if story else None, faulty_turn_for)
    asyncio.run(_run(console, session, trust_after))


async def _run(console: Console, session: DemoSession, trust_after: float | None) -> None:
    with console.opened():
        life = asyncio.create_task(session.run(trust_after))
        keys = asyncio.create_task(console.listen(session.submit, session.interrupt))
        for number in (signal.SIGHUP, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, keys.cancel)
        ended, _ = await asyncio.wait([life, keys], return_when=asyncio.FIRST_COMPLETED)
        life.cancel()
        for task in ended:
            if not task.cancelled():
                task.result()


if __name__ == "__main__":
    main()
