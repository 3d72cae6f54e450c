"""Permission modes, as the footer names them."""

import re

from farpane.wire.sessions import Mode

MANUAL = Mode("default", "Manual", asks=True)
BYPASS = Mode("bypassPermissions", "Bypass permissions", asks=False)
PLAN = Mode("plan", "Plan", asks=True)
AUTO = Mode("auto", "Auto", asks=False)
# In the order that Shift+Tab goes through them. Bypass is there only if it was allowed at the start.
CYCLE = (
    MANUAL,
    Mode("acceptEdits", "Accept edits", asks=False),
    PLAN,
    BYPASS,
    AUTO,
)
_DONT_ASK = Mode("dontAsk", "Don't ask", asks=False)
_FOOTER = re.compile(r"(?:⏸|⏵⏵) ([\w' ]+?)(?: mode)?(?: on\b|…)")


def read_mode(footer: str) -> Mode | None:
    # A status line of the user's own comes first, and could hold anything.
    if not (names := _FOOTER.findall(footer.replace("’", "'"))):
        return None
    name = names[-1].capitalize()
    known = (mode for mode in (*CYCLE, _DONT_ASK) if mode.label.startswith(name))
    return next(known, Mode(name, name, asks=False))
