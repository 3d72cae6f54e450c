"""Dialogs, answers and messages, on the real agents."""

import sys
import threading
import time
from collections import namedtuple
from functools import cache
from pathlib import Path

from integration.bench.table import timed, timings
from integration.rig.claude import Claude
from integration.rig.codex import Codex
from integration.rig.desk import Desk
from integration.rig.herdr_client import Tap
from integration.rig.herdr_desk import HERDR_BIN, HerdrDesk
from integration.rig.messages_api import tool
from integration.rig.remote import Remote
from integration.rig.responses_api import shell
from integration.rig.scripted_api import gate
from integration.rig.server import Server
from integration.rig.waiting import wait

ROUNDS = 30
# An agent holds back a dialog that follows a key, and is deaf for a moment. That wait is the agent's own.
CALM = 1.1
HERDR = "herdr" if HERDR_BIN else "herdr's stand-in"

Rounds = namedtuple("Rounds", "shown pressed confirmed entered delivered")
# `late` counts from herdr's own event. Below zero, Farpane had the dialog by other means.
HerdrRounds = namedtuple("HerdrRounds", "late confirmed")


def arrival(phone, after, method, test):
    """When the first such notification since `events[after]` arrived."""
    found = phone.client.wait_event(method, test, after=after)
    return next(at for at, _, params in phone.client.events[after:] if params is found)


def has_dialog(params):
    return params["session"]["dialog"]


def begin_round(agent, session, command, number):
    """Start a turn that raises a dialog once the returned event is set."""
    agent.api.script(f"round {number}.", [gate(go := threading.Event()), command(f"touch {number}")])
    session.send(f"round {number}.")
    return go


def rounds(agent, command):
    desk = agent.desk
    log = desk.root / "wiretap.log"
    pane = agent.launch(via=[sys.executable, Path(__file__).with_name("wiretap.py"), log, "proceed"])
    shown, pressed, confirmed, entered, delivered = [], [], [], [], []

    def noted(kind, since):
        times = (float(line.split()[1]) for line in log.read_text().splitlines() if line.startswith(kind))
        return min(at for at in times if at > since)

    with Server(desk) as server, Remote(server) as phone:
        session = phone.session(pane)
        for number in range(ROUNDS):
            seen, began = len(phone.client.events), time.perf_counter()
            go = begin_round(agent, session, command, number)
            for state, samples in (("sent", entered), ("delivered", delivered)):
                reached = lambda params, state=state: params["message"]["state"] in (state, "delivered")  # noqa: E731
                samples.append(arrival(phone, seen, "message.changed", reached) - began)
            time.sleep(CALM + number % 7 / 100)
            began = time.perf_counter()
            go.set()
            shown.append(arrival(phone, seen, "session.changed", has_dialog) - noted("drawn", began))
            time.sleep(0.05)
            dialog = session.dialog()
            began = time.perf_counter()
            session.call("dialog.answer", dialog=dialog["id"], option="1")
            confirmed.append(time.perf_counter() - began)
            pressed.append(noted("key", began) - began)
            session.wait_status("idle")
    return Rounds(shown, pressed, confirmed, entered, delivered)


def bash(command):
    return tool("Bash", command=command)


# These three are cached because the peers' table shows some of the same samples.


@cache
def of_claude_code():
    with Desk() as desk, Claude(desk) as claude:
        return rounds(claude, bash)


@cache
def of_codex():
    with Desk() as desk, Codex(desk) as agent:
        return rounds(agent, shell)


@cache
def in_herdr():
    return {"Claude Code": herdr_rounds(Claude, bash), "Codex": herdr_rounds(Codex, shell)}


def herdr_rounds(kind, command):
    with HerdrDesk() as desk, kind(desk) as agent, Tap(desk) as tap:
        pane, late, confirmed = agent.launch(), [], []
        with Server(desk, env={"FARPANE_HERDR_SOCKETS": tap.address}) as server, Remote(server) as phone:
            session = phone.session(pane)
            for number in range(ROUNDS // 2):
                go = begin_round(agent, session, command, number)
                time.sleep(CALM + number % 7 / 100)
                seen, told = len(phone.client.events), len(tap.events)
                go.set()
                shown = arrival(phone, seen, "session.changed", has_dialog)
                blocked = wait(
                    lambda told=told: [at for at, _, status in tap.events[told:] if status == "blocked"]
                )
                late.append(shown - blocked[0])
                confirmed.append(
                    timed(session.call, "dialog.answer", dialog=session.dialog()["id"], option="1")
                )
                session.wait_status("idle")
    return HerdrRounds(late, confirmed)


def dialogs():
    for label, taken in (("Claude Code", of_claude_code()), ("Codex", of_codex())):
        timings(f"{label}: dialog drawn until a client has it", taken.shown)
        timings(f"{label}: answer sent until the key is in the pane", taken.pressed)
        timings(f"{label}: answer sent until it is confirmed", taken.confirmed)
        timings(f"{label}: message sent until it is entered", taken.entered)
        timings(f"{label}: message sent until the transcript confirms it", taken.delivered)
    for label, taken in in_herdr().items():
        timings(f"{label} in {HERDR}: its event until the dialog", taken.late)
        timings(f"{label} in {HERDR}: answer until confirmed", taken.confirmed)
