"""Two phones and someone at the desk, against a real agent that raises dialog after dialog.

Each dialog would create its own marker file. Markers named `bad-*` are ones that nobody ever approves.
FARPANE_RACE_DIALOGS and FARPANE_RACE_SEED set a long run.
"""

import contextlib
import os
import random
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from integration.rig.claude import prompts_in
from integration.rig.messages_api import tool
from integration.rig.remote import Remote
from integration.rig.responses_api import shell
from integration.rig.server import Refused
from integration.rig.waiting import wait

DIALOGS = int(os.environ.get("FARPANE_RACE_DIALOGS", "25"))
SEED = int(os.environ.get("FARPANE_RACE_SEED", "1"))
MARKER = re.compile(r"(?:good|bad)-\d+")


class Race:
    def __init__(self, pane):
        self.pane = pane
        self.over = threading.Event()
        self.seen = set()
        self.approved = set()
        self.sent = {}
        self.outcomes = Counter()
        self._lying = None
        self._rng = random.Random(SEED)
        self._numbers = iter(range(10**6))

    def markers(self):
        """The names for the model's next step: one call, or a few in parallel."""
        count = self._rng.choice([1, 1, 2, 3])
        return [f"{self._rng.choice(['good', 'good', 'bad'])}-{next(self._numbers)}" for _ in range(count)]

    def play(self, move, name):
        rng = random.Random(f"{SEED} {name}")
        while not self.over.wait(rng.choice([0.01, 0.05, 0.2, 0.4])):
            move(rng)
            if len(self.seen) >= DIALOGS:
                self.over.set()

    def phone(self, session, rng):
        now = session.now()
        dialog = now["dialog"]
        try:
            if now["obstacle"] and now["obstacle"]["remedy"] and rng.random() < 0.3:
                session.call("session.unblock")
            elif dialog and (marker := MARKER.search(re.sub("<.*?>", "", dialog["html"]))):
                self.tap(session, dialog, marker[0], rng)
            elif self.waiting(session) < 2 and (now["status"] == "idle" or rng.random() < 0.2):
                words = f"1 phone message {next(self._numbers)}."
                self.sent[session.send(words, steer=rng.random() < 0.5)] = words
        except Refused as refused:
            self.outcomes[refused.reason] += 1

    def waiting(self, session):
        return sum(
            (session.remote.message(each) or {}).get("state") == "queued" for each in list(self.sent)[-6:]
        )

    def tap(self, session, dialog, marker, rng):
        self.seen.add(marker)
        label = "Yes" if marker.startswith("good") else "No"
        for _ in range(rng.choice([1, 2, 3])):  # a slow thumb, then double taps
            self.over.wait(rng.choice([0, 0, 0.1, 0.25, 0.5]))
            try:
                session.answer(dialog, label)
                outcome = "answered"
            except Refused as refused:
                outcome = refused.reason
            self.outcomes[outcome] += 1
            if label == "Yes" and outcome in ("answered", "no_effect"):  # the key was pressed
                self.approved.add(marker)

    def desk(self, rng):
        pane, roll = self.pane, rng.random()
        if roll < 0.06:
            pane.paste("zzz")
            self.over.wait(rng.uniform(0, 0.8))
            pane.keys("BSpace", "BSpace", "BSpace")
        elif roll < 0.09:
            pane.keys("PageUp")
            self.over.wait(rng.uniform(0, 0.5))
            pane.keys("C-End")
        elif roll < 0.12:
            pane.desk.tmux("copy-mode", "-t", pane.id)
            self.over.wait(rng.uniform(0, 0.5))
            pane.desk.tmux("copy-mode", "-q", "-t", pane.id)
        elif roll < 0.2:
            self.tidy_the_composer()
        elif roll < 0.4:
            self.answer_at_the_desk()

    def tidy_the_composer(self):
        """Clear what has lain there since the last time, such as a digit that lost the race to answer."""
        draft = re.search(r"─\n[❯›]\s(?!Ask Codex|Press up)(\S.*)\n─", self.pane.screen())
        if draft and draft[1] == self._lying:
            self.pane.keys("C-u")
        self._lying = draft and draft[1]

    def answer_at_the_desk(self):
        """Approve a good one, with tmux's own check that it is still there, so that the desk never errs."""
        if asked := re.search(r"(?m)^ +(?:\$ )?touch (good-\d+)\n[^●•]*[❯›] 1\. Yes", self.pane.screen()):
            self.seen.add(asked[1])
            self.approved.add(asked[1])
            still_there = f"#{{C/r:^ +(\\$ )?touch {asked[1]}$}}"
            self.pane.desk.tmux(
                "if-shell", "-F", "-t", self.pane.id, still_there, f"send-keys -t {self.pane.id} 1"
            )


def run_race(race, server, prompts):
    pane = race.pane
    with Remote(server) as one, Remote(server) as two, ThreadPoolExecutor() as pool:
        sessions = [one.session(pane), two.session(pane)]
        moves = {
            "one": lambda rng: race.phone(sessions[0], rng),
            "two": lambda rng: race.phone(sessions[1], rng),
            "desk": race.desk,
        }
        players = [pool.submit(race.play, move, name) for name, move in moves.items()]
        try:
            while not race.over.is_set():
                seen = len(race.seen)
                wait(
                    lambda seen=seen: (
                        len(race.seen) > seen
                        or race.over.is_set()
                        or any(p.done() and p.result() for p in players)
                    ),
                    "another dialog",
                    explain=lambda: f"{server.call('messages.watch')}\n{race.outcomes}\n{pane.screen()}",
                )
        finally:
            race.over.set()
        for player in players:
            player.result()
        states = wind_down(sessions[0], race)

    made = {path.name for path in pane.cwd.iterdir()}
    assert made <= race.approved
    assert made
    transcript = "\n".join(prompts())
    for message, words in race.sent.items():
        copies = transcript.count(words)
        assert copies <= 1, words
        assert copies == 1 or states[message] != "delivered", words
        assert copies == 0 or states[message] != "failed", words
    delivery = Counter((state, race.sent[message] in transcript) for message, state in states.items())
    print(f"{len(race.seen)} dialogs, {len(made)} approved; {race.outcomes}; messages {delivery}")


def wind_down(session, race):
    """Cancel what has not gone, and stop the agent, so that the transcript has its last word."""
    for message in race.sent:
        with contextlib.suppress(Refused):
            if session.remote.message(message)["state"] == "queued":
                session.call("message.dismiss", id=message)
    race.pane.close()
    wait(lambda: session.now() is None, "the session to end")

    def settled():
        states = {message: session.remote.message(message)["state"] for message in race.sent}
        return not {"queued", "sent"} & set(states.values()) and states

    return wait(settled, "every message to settle")


@pytest.mark.timeout(120 + 5 * DIALOGS)
def test_codex_approves_nothing_by_accident(codex, server):
    race = Race(codex.launch())
    scripted = codex.api.step_for

    def step_for(body):
        calls = [shell(f"touch {name}") for name in race.markers()]
        return scripted(body) if "format" in (body.get("text") or {}) else calls

    codex.api.step_for = step_for
    run_race(race, server, codex.prompts)


@pytest.mark.timeout(120 + 5 * DIALOGS)
def test_claude_code_approves_nothing_by_accident(claude, pane, server):
    race = Race(pane)
    scripted = claude.api.step_for
    claude.api.step_for = lambda body, kind: (
        [tool("Bash", command=f"touch {name}") for name in race.markers()]
        if kind == "main"
        else scripted(body, kind)
    )
    run_race(race, server, lambda: prompts_in(next(claude.config_dir.glob("projects/*/*.jsonl"))))
