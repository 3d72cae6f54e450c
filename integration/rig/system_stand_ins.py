"""Stand-ins for `tailscale`, `systemctl`, `journalctl` and `launchctl`, written from their manuals.

Run with NAME ARGS. Their state is in $HOME/system.json. The service managers really run
what the unit or the plist says, with no other environment than HOME.
"""

import contextlib
import json
import os
import plistlib
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from integration.rig.waiting import wait

HOME = Path.home()
NAME = "desk.example-tailnet.ts.net"


def tailscale(state, *args):
    entries = state.setdefault("serve", {})
    if args == ("status", "--json"):
        node = {"DNSName": f"{NAME}.", "CapMap": dict.fromkeys(state.get("allowed", ["https", "funnel"]))}
        status = {"BackendState": "Running", "Self": node, "CertDomains": [NAME]}
        print(json.dumps(status | state.get("status", {})))
    elif args == ("serve", "status", "--json"):
        print(json.dumps(entries))
    elif args[0] == "funnel" and "funnel" not in state.get("allowed", ["funnel"]):
        print("To allow Funnel, open this link.")  # and the status is 0
    elif state.get("denied"):
        sys.exit("Access denied: serve config denied")
    else:
        assert args[0] in ("serve", "funnel") and ("--bg" in args or args[-1] == "off"), args
        port = next((each.partition("=")[2] for each in args if each.startswith("--https=")), "443")
        site = f"{NAME}:{port}"
        handlers = entries.setdefault("Web", {}).setdefault(site, {"Handlers": {}})["Handlers"]
        public = entries.setdefault("AllowFunnel", {})
        if args[-1] != "off":
            entries.setdefault("TCP", {})[port] = {"HTTPS": True}
            handlers["/"] = {"Proxy": args[-1]}
            public.pop(site, None)  # the last command wins
            public |= {site: True} if args[0] == "funnel" else {}
        elif "--set-path=/" in args and len(handlers) > 1:
            del handlers["/"]
        else:
            del entries["TCP"][port], entries["Web"][site]
            public.pop(site, None)


def systemctl(state, user, verb, *args):
    assert user == "--user"
    if state.get("no_bus") or verb == state.get("failing"):
        sys.exit("Failed to connect to bus: No medium found")
    if verb == "is-active":
        sys.exit(0 if alive(state) else 3)
    if verb in ("enable", "disable"):
        state["enabled"] = verb == "enable"
    if verb == "restart" or "--now" in args:
        stop(state)
    if verb == "restart":
        lines = (HOME / ".config/systemd/user" / args[0]).read_text().replace("%%", "%").splitlines()
        pairs = [line.partition("=")[::2] for line in lines]
        unit = dict(pairs)
        env = dict(shlex.split(value)[0].split("=", 1) for key, value in pairs if key == "Environment")
        state["spare"] = unit.get("KillMode") == "process"
        output = os.devnull if unit.get("StandardOutput") == "null" else HOME / "journal"
        start(state, shlex.split(unit["ExecStart"]), env, output, HOME / "journal")


def journalctl(state, *args):
    print((HOME / "journal").read_text(), end="")


def launchctl(state, verb, *args):
    if verb == "enable":
        state["disabled"] = False
    elif verb == "bootstrap":
        assert not alive(state)
        if state.get("disabled"):
            sys.exit("Bootstrap failed: 5: Input/output error")
        job = plistlib.loads(Path(args[1]).read_bytes())
        state["spare"] = job.get("AbandonProcessGroup")
        output = job.get("StandardOutPath", os.devnull)
        start(state, job["ProgramArguments"], job["EnvironmentVariables"], output, job["StandardErrorPath"])
    elif not alive(state):
        sys.exit(113)
    elif verb == "bootout":
        stop(state)
    else:
        print("\tstate = running")


def start(state, command, env, output, errors):
    with Path(output).open("ab") as stdout, Path(errors).open("ab") as stderr:
        streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr}
        env = {"HOME": str(HOME), **env}
        state["pid"] = subprocess.Popen(command, env=env, cwd="/", start_new_session=True, **streams).pid


def alive(state):
    with contextlib.suppress(psutil.NoSuchProcess):
        return "pid" in state and psutil.Process(state["pid"]).status() != psutil.STATUS_ZOMBIE


def stop(state):
    if alive(state):
        (os.kill if state["spare"] else os.killpg)(state["pid"], signal.SIGTERM)
        wait(lambda: not alive(state), "the service to stop")
    state.pop("pid", None)


if __name__ == "__main__":
    file = HOME / "system.json"
    state = json.loads(file.read_text())
    # ngrok is the one service that a test runs beside another.
    own = state.setdefault("ngrok", {}) if "farpane-ngrok" in str(sys.argv) else state
    globals()[sys.argv[1]](own, *sys.argv[2:])
    file.write_text(json.dumps(state))
