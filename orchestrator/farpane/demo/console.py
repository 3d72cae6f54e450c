"""The demo agent's terminal: it draws the view, and sends each key to the dialog or to the composer."""

import asyncio
import codecs
import itertools
import os
import re
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from farpane.demo.dialogs import Answer, Dialog, Permission
from farpane.demo.keys import Key, edited, read_keys
from farpane.demo.view import MODES, View

# The alternate screen, bracketed paste, no wrapping and no cursor.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?2004h\x1b[?7l\x1b[?25l", "\x1b[?25h\x1b[?7h\x1b[?2004l\x1b[?1049l"
_IMAGE_PATH = re.compile(r"'?/.*\.(png|jpg|gif|webp)'?")


class Console:
    def __init__(self, view: View, input_delay: float, deaf_dialogs: bool) -> None:
        self.view = view
        self._input_delay = input_delay
        self._deaf_dialogs = deaf_dialogs
        self._answers: asyncio.Queue[Answer] = asyncio.Queue()
        self._stash = ""
        self._images = itertools.count(1)

    @contextmanager
    def opened(self) -> Iterator[None]:
        settings = termios.tcgetattr(0)
        tty.setraw(0)
        _write(_ENTER)
        asyncio.get_running_loop().add_signal_handler(signal.SIGWINCH, self.draw)
        try:
            yield
        finally:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, settings)
            _write(_LEAVE)

    def draw(self) -> None:
        with suppress(OSError):
            width, height = os.get_terminal_size()
            rows, (row, column) = self.view.frame(width, height)
            rows += [""] * (height - len(rows))
            painted = "".join(f"\x1b[{index + 1}H\x1b[2K{text}" for index, text in enumerate(rows))
            _write(f"{painted}\x1b[{row + 1};{column + 1}H")

    async def ask(self, dialog: Dialog) -> Answer:
        self.view.dialog = dialog
        self.draw()
        try:
            return await self._answers.get()
        finally:
            self.view.dialog = None

    async def listen(self, submit: Callable[[str], None], interrupt: Callable[[], None]) -> None:
        """Handle keys until the terminal closes or Ctrl+D is pressed."""
        reader = asyncio.StreamReader()
        # Opened afresh, because asyncio makes it non-blocking, and stdin shares that flag with stdout.
        terminal = os.fdopen(os.open(os.ttyname(0), os.O_RDONLY | os.O_NOCTTY), "rb", buffering=0)
        await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), terminal
        )
        decoder, rest = codecs.getincrementaldecoder("utf-8")("replace"), ""
        with suppress(OSError):
            while received := await reader.read(1 << 20):
                await asyncio.sleep(self._input_delay)
                keys, rest = read_keys(rest + decoder.decode(received))
                for key in keys:
                    if key.name == "ctrl+d":
                        return
                    self._press(key, submit, interrupt)
                await asyncio.sleep(0)  # lets the turn take in what was pressed, so one frame shows both
                self.draw()

    def _press(self, key: Key, submit: Callable[[str], None], interrupt: Callable[[], None]) -> None:
        view, dialog = self.view, self.view.dialog
        # As in Claude Code, a paste over a permission dialog starts a draft, and a draft disables the dialog.
        drafting = isinstance(dialog, Permission) and key.name == "paste" and dialog.choices.typed is None
        if key.name == "ctrl+s":
            view.draft, self._stash = ("", view.draft) if view.draft else (self._stash, "")
        elif dialog and not (view.draft or drafting):
            if not self._deaf_dialogs and (answer := dialog.press(key)):
                view.dialog = None
                self._answers.put_nowait(answer)
        elif not view.ready:
            return
        elif key.name == "enter" and (message := view.draft.rstrip()):
            view.draft, self._stash = self._stash, ""
            submit(message)
        elif key.name == "ctrl+c" and view.draft:
            view.draft = ""
        elif key.name in ("escape", "ctrl+c"):
            interrupt()
        elif key.name == "shift+tab":
            modes = list(MODES)
            view.mode = modes[(modes.index(view.mode) + 1) % len(modes)]
        elif key.name == "paste" and _IMAGE_PATH.fullmatch(key.text):
            view.draft += f"[Image #{next(self._images)}]"
        else:
            view.draft = edited(view.draft, key)


def _write(text: str) -> None:
    with suppress(OSError):  # the pane has closed
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
