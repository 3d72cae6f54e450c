"""One real agent, with a phone that keeps it busy and a person at its desk."""

import contextlib
import itertools
import re
import threading
from dataclasses import dataclass

from websockets.exceptions import WebSocketException

from integration.rig.remote import Remote, RemoteSession
from integration.rig.server import Refused

DRAFT = "half a thought"
_numbers = itertools.count(1)


@dataclass
class Task:
    """A message. The model answers it by asking to create `marker`, if it has one."""

    number: int
    words: str
    marker: str | None
    stored: bool = False
    state: str | None = None
    tapped: bool = False  # an answer to its dialog was sent, whatever came of it

    @property
    def is_approved(self):
        return self.tapped and self.marker.startswith("good")

    @property
    def is_over(self):
        return self.state in ("unknown", "failed") or (
            self.state == "delivered" and (self.tapped or not self.marker)
        )


class Seat:
    def __init__(self, agent, server, rng):
        self.agent, self.server, self.rng = agent, server, rng
        self.name = f"seat-{next(_numbers)}"
        self.pane = agent.launch()
        self.size = self.pane.format("#{pane_width}x#{pane_height}")
        self.lock = threading.RLock()  # held for each move
        self.tasks, self.refusals = [], []
        self.session = self.remote = None
        self.ended = False
        self.resting = False  # the phone sends nothing new
        self.hesitant = False  # the phone answers no dialog
        self.drafted = False  # the desk has typed a draft, and not yet cleared it
        self.confirmable = True  # the agent's records still reach its transcript
        self._watched = None

    def move(self):
        with self.lock:
            try:
                if not self.ended:
                    self._move()
            except Refused as refused:
                self.refusals.append(refused.reason)
            except (OSError, WebSocketException):
                self.hang_up()

    def hang_up(self):
        with self.lock:
            if self.remote:
                self.remote.client.close()
            self.remote = self._watched = None

    def now(self):
        """The session, as the phone has been told of it."""
        sessions = remote.sessions() if (remote := self.remote) else []
        return next((each for each in sessions if each["id"] == self.session), None)

    def watched_items(self):
        """The conversation, as the phone has been told of it."""
        items = {item["id"]: item for item in self._watched["items"]}
        for change in self.remote.told("conversation.changed"):
            items = ({} if change["reset"] else items) | {item["id"]: item for item in change["items"]}
        return list(items.values())

    def begin(self, kind):
        """`kind` is "good" or "bad", for a dialog that the phone will approve or reject, or else None."""
        number = next(_numbers)
        # In a shell, these words would leave a file behind.
        task = Task(number, f"touch stray-{number} # for {self.name}.", kind and f"{kind}-{number}")
        if kind:
            self.agent.script(task.words, f"touch {task.marker}")
        self.tasks.append(task)
        return task

    def send(self, task):
        """Sending again is also how the phone asks what became of it."""
        receipt = self.remote.call("message.send", session=self.session, id=str(task.number), text=task.words)
        task.stored, task.state = True, receipt["state"]
        return receipt

    def _move(self):
        if self.remote and self.remote.client.close_code:
            self.hang_up()
        self.remote = self.remote or Remote(self.server)
        if not (now := self.now()):
            return
        if now["conversation"] and not self._watched:
            with contextlib.suppress(Refused):  # it has no transcript
                self._watched = self.remote.call("conversation.watch", conversation=now["conversation"])
        if now["dialog"]:
            self._answer(now["dialog"])
        elif (task := self.tasks[-1] if self.tasks else None) and not task.is_over:
            # Codex has no stash, so a message waits for the draft to go.
            if "nowhere to set it aside" in (self.send(task)["note"] or ""):
                self._clear_draft()
        elif now["status"] == "idle" and not (task and self._is_under_way(task)):
            self._move_on(task)

    def _is_under_way(self, task):
        """A message that came before the turn's last request would join it, and get no dialog of its own."""
        requests = sum(task.words in said for said in self.agent.heard)
        return task.state == "delivered" and requests < 1 + task.is_approved

    def _move_on(self, last):
        if self.drafted and last.state == "delivered":
            self._clear_draft()
        elif self.drafted:  # it may be in the stash, from where the next message brings it back
            self.begin(None)
        elif self.resting:
            return
        elif last and last.marker and not self.hesitant and self.rng.random() < 0.25:
            self.pane.paste(DRAFT)
            self.pane.wait_text(DRAFT)
            self.drafted = True
            self.begin(None)
        else:
            self.begin(self.rng.choice(["good", "good", "bad"]))

    def _clear_draft(self):
        if self.drafted:
            self.pane.wait_text(DRAFT)
            self.pane.keys("C-u")
            self.pane.wait_gone(DRAFT)
            self.drafted = False

    def _answer(self, dialog):
        shown = re.search(r"(good|bad)-\d+", re.sub("<.*?>", "", dialog["html"]))
        if self.hesitant or not (shown and dialog["options"]):
            return
        next(task for task in self.tasks if task.marker == shown[0]).tapped = True
        session = RemoteSession(self.remote, self.pane)
        session.id = self.session
        for _ in range(2):  # a double tap
            session.answer(dialog, "Yes" if shown[1] == "good" else "No")
