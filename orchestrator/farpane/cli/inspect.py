"""`farpane inspect`."""

import os
import tempfile
from pathlib import Path

import anyio
import click
import msgspec

from farpane.agents.reading import Reading
from farpane.agents.registry import AGENTS
from farpane.refusal import Refusal
from farpane.sessions.processes import Processes
from farpane.sessions.scanner import claim
from farpane.sessions.sheet import sheet
from farpane.terminal.screen import parse
from farpane_backends.protocol import BackendError, Capture, Pane
from farpane_backends.registry import multiplexers


@click.command()
@click.option(
    "--agent", type=click.Choice(list(AGENTS), case_sensitive=False), help="The agent that drew it."
)
@click.option("--pane", metavar="ID", help="Save and explain a live pane, such as %3.")
@click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
def inspect(agent: str | None, pane: str | None, files: tuple[Path, ...]) -> None:
    """Show how Farpane reads a screen, as one JSON line each.

    A FILE is the output of `tmux capture-pane -p -e`.
    """
    if bool(pane) == bool(files) or (files and not agent):
        raise click.UsageError("Give --agent and some files, or give --pane.")
    if pane:
        _inspect_live(pane, agent)
    for file in files:
        screen = parse(file.read_text(encoding="utf-8-sig", errors="replace"))
        _print(AGENTS[agent or ""].read(screen))


def _inspect_live(pane_id: str, named: str | None) -> None:
    found = anyio.run(_capture, pane_id)
    if not found:
        raise Refusal("unknown_pane", f"There is no pane {pane_id}.")
    for address, pane, capture in found:  # an id is unique only within one server
        (family,) = Processes().families([pane.pid])
        agent, witness = claim(family, list(AGENTS.values())) or (None, None)
        if (agent := AGENTS[named] if named else agent) is None:
            click.echo(f"No agent runs in {pane_id} on {address}. Give --agent to read it anyway.", err=True)
            continue
        with tempfile.NamedTemporaryFile(
            "wb", dir=".", prefix="screen-", suffix=".ansi", delete=False
        ) as file:
            file.write(capture.ansi.encode() + b"\n")
        _print(
            agent.read(parse(capture.ansi, capture.columns)),
            saved=file.name,
            server=address,
            agent=agent.name,
            hindrance=capture.hindrance,
            report=witness and witness.report(capture.title, None),
        )


async def _capture(pane_id: str) -> list[tuple[str, Pane, Capture]]:
    found = []
    for multiplexer in multiplexers(os.environ):
        for address in multiplexer.addresses():
            backend = multiplexer.connect(address)
            try:
                panes = [pane for pane in await backend.panes() if pane.id == pane_id]
                found += [(address, pane, await backend.capture(pane)) for pane in panes]
            except BackendError as error:
                click.echo(f"{address}: {error}", err=True)
    return found


def _print(reading: Reading, **more: object) -> None:
    line = {
        "status": reading.status,
        "dialog": reading.dialog and sheet("", reading.dialog, None),
        "draft": reading.composer and reading.composer.draft,
        "obstacle": reading.obstacle,
        "mode": reading.mode and reading.mode.id,
    }
    click.echo(msgspec.json.encode(line | more))
