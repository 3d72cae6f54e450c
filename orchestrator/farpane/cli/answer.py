"""`farpane answer`. An answer always names the showing of a dialog that someone has read."""

import shlex
import sys
from typing import Any

import click

from farpane.cli.naming import named
from farpane.client import connect
from farpane.refusal import Refusal
from farpane.render.text import one_line, revealed
from farpane.render.transcription import as_text

Json = dict[str, Any]


@click.command()
@click.argument("session")
@click.argument("option", required=False)
@click.option("--dialog", "seen", metavar="ID", help="The dialog that OPTION is for, as it was shown.")
@click.option("--text", help="What to say with the option, if it takes text.")
def answer(session: str, option: str | None, seen: str | None, text: str | None) -> None:
    """Show a session's dialog, and answer it. OPTION is an id or a whole label."""
    with connect() as client:
        found = named(client.call("sessions.list")["sessions"], session)
        if not (dialog := found["dialog"]):
            raise Refusal("no_dialog", f"That session has no dialog open. It is {found['status']}.")
        if seen not in (None, dialog["id"]):
            raise Refusal(
                "dialog_changed", "That dialog has closed, and another is open. Nothing was pressed."
            )
        if seen is None or option is None:
            click.echo(_shown(dialog))
            if not dialog["options"]:
                raise Refusal("unreadable", f"Answer this one in its pane: `farpane attach {found['id']}`.")
            if not (sys.stdin.isatty() and sys.stdout.isatty()):
                how = f"farpane answer {found['id']} OPTION --dialog {shlex.quote(one_line(dialog['id']))}"
                if option is not None:
                    raise click.UsageError(f"Nothing was pressed. Name the dialog that you mean: {how}")
                click.echo(f"\nTo answer: {how}")
                return
            option, text = _ask(dialog, option, text)
        chosen = _option(dialog, option)
        client.call("dialog.answer", session=found["id"], dialog=dialog["id"], option=chosen["id"], text=text)
    click.echo(f"Answered: {one_line(chosen['label'])}")


def _shown(dialog: Json) -> str:
    heading = " · ".join(filter(None, (dialog["title"], dialog["subagent"], dialog["position"])))
    clipped = "(The terminal has cut part of this off.)" if dialog["clipped"] else None
    parts = [heading, as_text(dialog["html"]), clipped, dialog["question"]]
    return revealed("\n\n".join(filter(None, [*parts, "\n".join(map(_row, dialog["options"]))])))


def _row(option: Json) -> str:
    box = {None: "", True: "[x] ", False: "[ ] "}[option["checked"]]
    takes = "" if option["text"] == "none" else f"  (--text is {option['text']})"
    about = f"\n     {option['description']}" if option["description"] else ""
    return f"  {option['id']}. {box}{option['label']}{takes}{about}"


def _ask(dialog: Json, option: str | None, text: str | None) -> tuple[str, str | None]:
    import termios

    termios.tcflush(sys.stdin, termios.TCIFLUSH)  # what was typed ahead was not typed for this dialog
    if option is None:
        option = str(click.prompt("\nOption"))
    else:
        click.confirm(f"\nChoose “{one_line(_option(dialog, option)['label'])}”?", abort=True)
    if text is None and _option(dialog, option)["text"] == "required":
        text = click.prompt("Text")
    return option, text


def _option(dialog: Json, word: str) -> Json:
    options: list[Json] = dialog["options"]
    found = [each for each in options if word.casefold() in (each["id"], each["label"].casefold())]
    if len(found) != 1:
        ids = one_line(", ".join(each["id"] for each in options))
        raise Refusal("unknown_option", f"{word!r} does not name exactly one option. Their ids are {ids}.")
    return found[0]
