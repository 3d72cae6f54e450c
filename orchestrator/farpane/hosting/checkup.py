"""What `farpane doctor` finds. Each failure carries its fix."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from farpane.access.hosts import is_loopback
from farpane.agents.invocations import PROGRAMS
from farpane.config import Config
from farpane.hosting.probe import probe
from farpane.hosting.programs import output
from farpane.hosting.service import Supervisor
from farpane.hosting.tailscale import Tailscale, is_tailnet
from farpane.refusal import Refusal
from farpane_backends.registry import multiplexers

TRIED = {"claude": "2.1.358", "codex": "0.177.4"}
OLDEST_TMUX = "3.2"
RESTART = "Restart Farpane from this shell: `farpane service install` does so for the service."
_PUSH_FIXES = {
    "gone": "Open the app on it, which subscribes again.",
    "refused": "Check this machine's clock, then turn notifications off and on in the app's settings.",
    "unreachable": "Check that this machine reaches the internet, then send a test from the app's settings.",
}

Json = Mapping[str, Any]


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]  # a note is a limit, or something that could not be checked
    subject: str
    text: str


def backends(seen: Sequence[Json]) -> Iterator[Finding]:
    """`seen` is the server's own account of them, if it is running."""
    installed = [each.name for each in multiplexers(os.environ) if each.installed()]
    states = {each["name"]: each for each in seen}
    if not installed:
        yield Finding("FAIL", "backends", f"There is no multiplexer. Install tmux {OLDEST_TMUX} or later.")
    for name in installed:
        try:
            yield _backend(name, states.get(name))
        except Refusal as refusal:
            yield Finding("FAIL", name, refusal.message)


def _backend(name: str, state: Json | None) -> Finding:
    version = _version("tmux", "-V") if name == "tmux" else ""
    if version and _order(version) < _order(OLDEST_TMUX):
        return Finding("FAIL", name, f"{version} is too old. Install {OLDEST_TMUX} or later.")
    if state and state["state"] == "missing":
        return Finding("FAIL", name, f"It is not on the server's PATH. {RESTART}")
    if state and state["message"]:
        return Finding("note", name, state["message"])
    return Finding("ok", name, version or "Installed.")


def agents() -> Iterator[Finding]:
    if not (found := [name for name in PROGRAMS if shutil.which(name)]):
        yield Finding("FAIL", "agents", f"Neither {' nor '.join(PROGRAMS)} is on the PATH. Install one.")
    for name in found:
        try:
            yield _agent(name, _version(name, "--version"))
        except Refusal as refusal:
            yield Finding("FAIL", name, refusal.message)


def _agent(name: str, version: str) -> Finding:
    if version == (tried := TRIED[name]):
        return Finding("ok", name, version)
    older = _order(version) < _order(tried)
    fix = f"run `{name} update`" if older else "report it with `farpane inspect --pane ID`"
    text = (
        f"{version or 'An unknown version'}; Farpane was tried with {tried}. If a screen is misread, {fix}."
    )
    return Finding("note", name, text)


def bindings(sessions: Sequence[Json]) -> Iterator[Finding]:
    if not sessions:
        yield Finding("note", "sessions", "None. Start an agent in a pane, or with `farpane run claude`.")
    for session in sessions:
        which = f"{session['id']} ({session['project']}, {session['pane']})"
        if session["conversation"] and session["status"] != "unknown":
            yield Finding("ok", "session", f"{which} is bound to {session['conversation']}.")
            continue
        fix = (
            "Open it in the app and have it identified, or send it a message."
            if session["identifiable"]
            else f"Look at it with `farpane attach {session['id']}`."
        )
        yield Finding("note", "session", f"{which}: {session['note'] or 'Its screen cannot be read.'} {fix}")


def hosts(states: Sequence[Json]) -> Iterator[Finding]:
    for host in states:
        level: Literal["FAIL", "ok"] = "FAIL" if host["message"] else "ok"
        yield Finding(level, "host", host["message"] or f"{host['name']} is {host['state']}.")


def push(devices: Sequence[Json]) -> Iterator[Finding]:
    if not devices:
        yield Finding("note", "push", "No phone is paired. Run `farpane pair`.")
    for device in devices:
        name, outcome = device["name"], device["outcome"]
        if outcome and outcome["state"] in _PUSH_FIXES:
            yield Finding("FAIL", "push", f"{name}: {outcome['message']} {_PUSH_FIXES[outcome['state']]}")
        elif not device["subscribed"]:
            fix = "Turn them on in the app's settings; on iOS, from the Home Screen."
            yield Finding("note", "push", f"{name} has notifications off. {fix}")
        else:
            last = (
                outcome["message"] if outcome else "The test in the app's settings proves that they arrive."
            )
            yield Finding("ok", "push", f"{name} has notifications on. {last}")


def address(config: Config, serving_at: str | None) -> Iterator[Finding]:
    url = (config.public_url or "").rstrip("/")
    try:
        if is_tailnet(url) and (ports := Tailscale().public_ports(config.port)):
            fix = " and ".join(f"`tailscale funnel --https={port} off`" for port in sorted(ports))
            yield Finding(
                "FAIL", "URL", f"Funnel shows the app to the internet. Run {fix}, then `farpane setup`."
            )
        if not url:
            reach = "Only this machine can connect" if is_loopback(config.host) else "Plain HTTP has no push"
            yield Finding("note", "URL", f"None is set. {reach}. Run `farpane setup`.")
        elif not serving_at:
            yield Finding("note", "URL", f"{url} cannot be tried until Farpane runs.")
        elif serving_at != url:
            yield Finding("FAIL", "URL", f"config.toml has {url}, but the server has {serving_at}. {RESTART}")
        else:
            probe(url, config.port)
            yield Finding("ok", "URL", f"{url} leads to Farpane.")
    except Refusal as refusal:
        yield Finding("FAIL", "URL", refusal.message)


def upkeep(supervisor: Supervisor) -> Finding:
    if not supervisor.installed():
        return Finding("note", "service", "Not installed. `farpane service install` keeps Farpane running.")
    if not supervisor.running():
        return Finding("FAIL", "service", "Installed, but not running. `farpane service logs` says why.")
    caveat = supervisor.caveat()
    return Finding("note", "service", caveat) if caveat else Finding("ok", "service", "Running.")


def _version(*command: str) -> str:
    found = re.search(r"\d+(\.\d+)+", output(*command, fix=f"Reinstall {command[0]}."))
    return found[0] if found else ""


def _order(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
