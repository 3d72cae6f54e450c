"""A user whose login shell has the agents on its PATH."""

import json
import subprocess

from integration.rig.claude import CLAUDE
from integration.rig.codex import CODEX
from integration.rig.server import Refused
from integration.rig.waiting import wait

PROGRAMS = {"claude": CLAUDE, "codex": CODEX}


def install(desk, name, script=None):
    program = desk.folder("bin") / name
    program.write_text(f'#!/bin/sh\n{script or f"exec {PROGRAMS[name]}"} "$@"\n')
    program.chmod(0o755)
    (desk.home / ".profile").write_text("PATH=$HOME/bin:$PATH\ncd /\n")


def configure(desk, agent, env, args=()):
    """Write a config with one profile, "work"."""
    variables = "".join(f"{name} = {json.dumps(str(value))}\n" for name, value in env.items())
    (desk.root / "farpane").mkdir(exist_ok=True)
    (desk.root / "farpane/config.toml").write_text(
        f'[profiles.work]\nagent = "{agent}"\nargs = {json.dumps(args)}\n[profiles.work.env]\n{variables}'
    )


def git(desk, folder, *arguments):
    author = "-c", "user.name=Test", "-c", "user.email=test@example.com"
    return subprocess.check_output(["git", *author, *arguments], cwd=folder, env=desk.env, text=True)


def repository(desk, name="shop"):
    folder = desk.folder(name)
    (desk.folder(f"{name}/src") / "cart.py").touch()
    for command in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Begin"]):
        git(desk, folder, *command)
    return folder


def refusal(server, method, /, **params):
    try:
        return server.call(method, **params)
    except Refused as refused:
        return refused.reason


def sessions(server):
    return server.call("sessions.list")["sessions"]


def only_session(server, test):
    def passing():
        now = sessions(server)
        return len(now) == 1 and test(now[0]) and now[0]

    return wait(passing, "the session", explain=lambda: sessions(server))


def listed(server, **params):
    return server.call("conversations.list", **params)["conversations"]
