"""Finding the one session that a word on the command line names."""

from typing import Any

from farpane.refusal import Refusal
from farpane.render.text import one_line

Session = dict[str, Any]


def named(sessions: list[Session], name: str | None) -> Session:
    """By its pane, its project or the start of its id. None names the only session.

    Another machine's is named only after `HOST:`, so that it cannot be taken for one of this machine's.
    """
    found = [each for each in sessions if (not each["host"] if name is None else _answers_to(each, name))]
    if len(found) == 1:
        return found[0]
    if not found:
        which = "" if name is None else f" with the id, pane or project {name!r}"
        raise Refusal("unknown_session", f"There is no session{which}. `farpane ls` lists them.")
    choices = ", ".join(f"{each['id']} ({each['project']}, {each['pane']})" for each in found)
    raise Refusal(
        "ambiguous_session", f"That could be {len(found)} sessions. Give an id: {one_line(choices)}."
    )


def _answers_to(session: Session, name: str) -> bool:
    # An empty name is a script's unset variable, and must not stand for whichever session there is.
    word, host = name.casefold(), f"{session['host']}:" if session["host"] else ""
    names = (host + session["pane"].casefold(), host + session["project"].casefold())
    return len(word) > len(host) and (word in names or session["id"].startswith(word))
