"""An agent that herdr recognises, by its name alone, and that Farpane does not."""

import os
import sys
import tty

SCREENS = {
    "i": "Type your message",
    "w": "Thinking (esc to cancel)",
    "b": "│ Allow execution of touch a?",
    "1": "Allowed it",
}


def launch(desk):
    """Type `gemini` at a shell. Each key in SCREENS shows its screen, and q quits."""
    program = desk.folder("bin") / "gemini"
    if not program.exists():
        program.symlink_to(__file__)
    pane = desk.open(cwd=desk.folder("guest"))
    pane.type(f"{sys.executable} {program}\n")
    pane.wait_text(SCREENS["i"])
    desk.wait_agent(pane.id, "idle")
    return pane


if __name__ == "__main__":
    tty.setcbreak(0)
    key = "i"
    while key not in ("q", ""):
        os.write(1, f"\x1b[H\x1b[J{SCREENS.get(key, key)}\n".encode())
        key = os.read(0, 1).decode()
