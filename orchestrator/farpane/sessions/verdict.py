"""From a series of looks to a status, and to which showing of which dialog is open. Pure.

The screen and the agent's report change a few milliseconds apart. While they disagree the verdict is in
doubt and the session looks again quickly. If they go on disagreeing, whichever says "blocked" wins.
"""

import secrets

from msgspec import Struct
from msgspec.structs import replace

from farpane.agents.reading import Shown
from farpane.sessions.looks import Look
from farpane.wire.sessions import Status

BLINK = 0.25  # how long a dialog stays drawn after its answer, or a screen half drawn
GRACE = 2.0  # how long an agent may hold a dialog back, or take to start
RECENT = 1.0  # how long after a key a new dialog may be deaf
# A dialog that asks for trust is drawn afresh after a moment, with its selection back on the default.
WARY = 0.6


class Showing(Struct, frozen=True):
    id: str
    dialog: Shown
    stamp: int | None
    since: float
    ready: float  # when it begins to take keys
    # An agent can reword one option just after drawing it. That makes a new id, but an answer that
    # names the id before is still good for the options that have not changed.
    reworded: "Showing | None" = None

    def is_named(self, id: str, option: str | None = None) -> bool:
        if (old := self.reworded) and old.id == id:
            return old.dialog.meanings.get(option or "") == self.dialog.meanings.get(option or "")
        return id == self.id


class Verdict:
    def __init__(self, deaf: float) -> None:
        self._deaf = deaf
        self.status: Status = "unknown"
        self.showing: Showing | None = None
        self._doubt: tuple[str, float] | None = None  # what is in doubt, and since when
        self._settled = True
        self._retired: str | None = None
        self._stirred: float | None = None  # when a key may last have been pressed

    def doubted_for(self, now: float) -> float | None:
        return None if self._doubt is None or self._settled else now - self._doubt[1]

    def pressed(self, now: float) -> None:
        self._stirred = now

    def spend(self) -> None:
        """End this showing. Whatever is on screen next is another, even if it looks the same."""
        self.showing = None

    def retire(self) -> None:
        """As `spend`, but leave the showing up until the next look."""
        self._retired = self.showing.id if self.showing else None

    def see(self, look: Look) -> None:
        was = self.status
        self.status, dialog = self._judge(look)
        composer = look.reading.composer
        # Leaving idle or a dialog takes a key, and so do a draft and a dialog that is being held back.
        if was != "working" or (composer and (composer.draft or look.reading.status == "blocked")):
            self._stirred = look.at
        self.showing = self._identify(dialog, look) if dialog else None

    def _judge(self, look: Look) -> tuple[Status, Shown | None]:
        reading, reported = look.reading, look.report.status
        if look.suspended:
            self._doubt = None
            return "unknown", None
        detected = look.capture.occupant.status if look.capture.occupant else "unknown"
        if reading.foreign:
            return detected, Shown("unknown") if detected == "blocked" else None
        if reading.dialog and reported not in (None, "blocked"):
            if self._lasts("unreported", look, BLINK):
                return "blocked", reading.dialog
            return reported or "unknown", None
        if not reading.dialog and "blocked" in (reported, reading.status):
            if self._lasts("undrawn", look, GRACE):
                return "blocked", Shown("unknown")
            return "idle" if reading.status == "idle" and self.status != "working" else "working", None
        if reading.status == "unknown" and not reading.obstacle:
            if self._lasts("unread", look, BLINK if detected == "blocked" else GRACE) and reading.rows:
                return "blocked", Shown("unknown")
            blinking = (age := self.doubted_for(look.at)) is not None and age < BLINK
            return self.status if blinking and self.status != "blocked" else "unknown", None
        self._doubt = None
        if reading.status == "unknown":
            return "working" if reported == "working" else "unknown", None
        return "blocked" if reading.dialog else reported or reading.status, reading.dialog

    def _lasts(self, matter: str, look: Look, seconds: float) -> bool:
        if self._doubt is None or self._doubt[0] != matter:
            self._doubt = matter, look.at
        self._settled = look.at - self._doubt[1] >= seconds
        return self._settled

    def _identify(self, dialog: Shown, look: Look) -> Showing:
        known = self.showing if self.showing and self.showing.id != self._retired else None
        if known and known.dialog.fingerprint == dialog.fingerprint and known.stamp in (None, look.stamp):
            freed = known.dialog.selected is None and dialog.selected is not None  # from a desk draft
            return replace(
                known,
                dialog=dialog,
                stamp=look.stamp,
                ready=look.at + look.took + self._deaf if freed else known.ready,
            )
        if (
            known
            and look.stamp is not None
            and (known.stamp, known.dialog.matter) == (look.stamp, dialog.matter)
            and dialog.kind == "permission"
        ):
            return replace(
                known, id=secrets.token_hex(8), dialog=dialog, reworded=replace(known, reworded=None)
            )
        deaf = self._stirred is not None and look.at - self._stirred < RECENT
        wait = WARY if dialog.kind == "trust" else self._deaf if deaf else 0
        return Showing(
            secrets.token_hex(8), dialog, look.stamp, look.at, look.at + (wait and look.took + wait)
        )
