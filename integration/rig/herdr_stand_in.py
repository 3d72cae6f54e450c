"""A stand-in for `herdr server` 0.8.2, awkward wherever that is. It listens at HERDR_SOCKET_PATH.

integration/backends/test_herdr_wire.py holds it and the real one to the same behaviour.
"""

import collections
import inspect
import itertools
import json
import os
import select
import socket
import threading
import time
from pathlib import Path

from integration.rig.herdr_client import READS, HerdrError, Socket
from integration.rig.herdr_terminals import Emulator, Terminal, encode_key

_TICK = 0.1
_OK = {"type": "ok"}


def _closed(connection):
    return select.select([connection], [], [], 0)[0]


class StandIn:
    """The method `pane_get` answers the request `pane.get`."""

    def __init__(self, folder):
        self._emulator = Emulator(folder)
        self._terminals = []
        self._workspaces = itertools.count(1)
        self._history = collections.deque(maxlen=512)
        self._sequence = 0
        self._lock = threading.RLock()

    def ping(self):
        return {"type": "pong", "version": "0.8.2", "protocol": 20, "capabilities": {"live_handoff": False}}

    def workspace_create(self, cwd=None):
        pane = self._open(f"w{next(self._workspaces)}:p1", [os.environ["SHELL"]], cwd)
        return {"type": "workspace_created", "tab": {"tab_id": pane["tab_id"]}, "root_pane": pane}

    def layout_apply(self, tab_id, root):
        """Each tab has one pane here, and they share a number."""
        old = self._find(tab_id.replace(":t", ":p"))
        workspace, number = old.pane_id.split(":p")
        pane = self._open(f"{workspace}:p{int(number) + 1}", root["command"], root.get("cwd"))
        self._remove(old, "tab_closed", tab_id=tab_id)
        return {
            "type": "layout_apply",
            "layout": {"tab_id": pane["tab_id"], "focused_pane_id": pane["pane_id"]},
        }

    def pane_list(self):
        return {"type": "pane_list", "panes": [self._info(each) for each in self._terminals if each.alive()]}

    def pane_get(self, pane_id):
        return {"type": "pane_info", "pane": self._info(self._find(pane_id))}

    def pane_process_info(self, pane_id):
        terminal = self._find(pane_id)
        group, members = terminal.foreground()
        info = {
            "shell_pid": terminal.pid,
            "foreground_process_group_id": group,
            "foreground_processes": members,
        }
        return {"type": "pane_process_info", "process_info": info}

    def pane_read(self, pane_id, source, lines=80, format="text"):
        terminal = self._find(pane_id)
        rows = lines if source == "recent" else terminal.rows
        ansi = format == "ansi" and source != "detection"
        text = terminal.read(rows, ansi, terminal.offset if source == "visible" else 0)
        return {"type": "pane_read", "read": {"pane_id": terminal.pane_id, "text": text, "revision": 0}}

    def pane_send_text(self, pane_id, text):
        self._find(pane_id).send(text)
        return _OK

    def pane_send_keys(self, pane_id, keys):
        return self.pane_send_input(pane_id, keys=keys)

    def pane_send_input(self, pane_id, text="", keys=()):
        terminal, pressed = self._find(pane_id), "".join(map(encode_key, keys))
        terminal.send(text, paste=True)
        terminal.send(pressed)
        return _OK

    def agent_prompt(self, target, text):
        terminal = self._find(target)
        if terminal.agent is None:
            raise HerdrError("agent_not_found", f"agent target {target} not found")
        if terminal.status == "blocked":
            raise HerdrError("agent_blocked", f"agent {target} is blocked")
        terminal.send(text, paste=True)
        threading.Timer(0.3, terminal.send, ["\r"]).start()  # whatever has opened meanwhile
        return {"type": "agent_prompted", "agent": self._info(terminal)}

    def pane_report_agent_session(self, pane_id, source, agent, agent_session_id):
        self._find(pane_id).session = {
            "source": source,
            "agent": agent,
            "kind": "id",
            "value": agent_session_id,
        }
        return _OK

    def pane_move(self, pane_id):
        terminal = self._find(pane_id)
        terminal.former_ids.append(terminal.pane_id)
        terminal.pane_id = f"w{next(self._workspaces)}:p1"
        moved = {"previous_pane_id": pane_id, "pane": self._info(terminal)}
        self._emit("pane_moved", **moved)
        return {"type": "pane_move", "move_result": moved}

    def pane_close(self, pane_id):
        self._remove(self._find(pane_id), "pane_closed", pane_id=pane_id)
        return _OK

    # These two reach the real herdr through its command line.

    def terminal_resize(self, pane_id, cols, rows):
        self._find(pane_id).resize(cols, rows)
        return _OK

    def terminal_scroll(self, pane_id, lines):
        self._find(pane_id).offset += lines
        return _OK

    def events_subscribe(self, subscriptions):
        """One unknown pane fails them all. Those with no pane begin with whatever history is left."""
        for entry in subscriptions:
            if "pane_id" in entry:
                self._find(entry["pane_id"])
            entry["after"] = self._sequence if "pane_id" in entry else 0
        return {"type": "subscription_started"}

    def serve(self, line, back):
        """One request to a connection."""

        def write(message):
            back.write(json.dumps(message).encode() + b"\n")

        if len(line) > 1024 * 1024:
            return
        try:
            request = json.loads(line)
            handler = getattr(self, request["method"].replace(".", "_"))
            signature, params = inspect.signature(handler), request["params"]
            known = signature.bind(**{name: params[name] for name in params if name in signature.parameters})
            with self._lock:
                # We are so much slower than herdr that most reads are asked again, and then given up.
                if request["method"] in READS and _closed(back):
                    return
                write({"id": request["id"], "result": handler(**known.arguments)})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            write({"id": "", "error": {"code": "invalid_request", "message": f"invalid request: {error}"}})
        except HerdrError as error:
            write({"id": request["id"], "error": {"code": error.code, "message": error.message}})
        else:
            # One event to an entry at each tick, until the other end closes.
            while handler == self.events_subscribe and not _closed(back):
                for event in filter(None, map(self._next_event, params["subscriptions"])):
                    write(event)
                time.sleep(_TICK)

    def watch(self):
        while True:
            time.sleep(3 * _TICK)
            titles = self._emulator.titles()
            for terminal in list(self._terminals):
                terminal.title = titles.get(terminal.target, "").removeprefix(socket.gethostname())
                detected = terminal.detect()
                with self._lock:
                    if terminal in self._terminals:
                        self._restate(terminal, *detected)

    def _restate(self, terminal, agent, status):
        pane_id = terminal.pane_id
        if not terminal.alive():
            self._remove(terminal, "pane_exited", pane_id=pane_id)
            return
        if agent != terminal.agent:
            self._emit("pane_agent_detected", pane_id=pane_id, agent=agent)
        if status == "idle" and terminal.status in ("working", "blocked", "done"):
            status = "done"  # nobody looks at these panes
        if status != terminal.status:
            self._emit("pane.agent_status_changed", pane_id=pane_id, agent_status=status, agent=agent)
        terminal.agent, terminal.status = agent, status

    def _emit(self, event, **data):
        """The server's events are named with underscores and repeat their name. A pane's keep the dot."""
        self._sequence += 1
        named = {} if "." in event else {"type": event}
        self._history.append((self._sequence, {"event": event, "data": named | data}))

    def _next_event(self, entry):
        pane = entry.get("pane_id")
        name = entry["type"] if pane else entry["type"].replace(".", "_")
        with self._lock:
            for number, event in self._history:
                if (
                    number > entry["after"]
                    and event["event"] == name
                    and pane in (None, event["data"].get("pane_id"))
                ):
                    entry["after"] = number
                    return event
        return None

    def _open(self, pane_id, command, cwd):
        self._terminals.append(terminal := Terminal(self._emulator, pane_id, command, cwd))
        self._emit("pane_created", pane=self._info(terminal))
        return self._info(terminal)

    def _remove(self, terminal, event, **data):
        self._terminals.remove(terminal)
        terminal.kill()
        self._emit(event, **data)

    def _find(self, pane_id):
        for terminal in self._terminals:
            if pane_id in (terminal.pane_id, *terminal.former_ids) and terminal.alive():
                return terminal
        raise HerdrError("pane_not_found", f"pane {pane_id} not found")

    def _info(self, terminal):
        info = {
            "pane_id": terminal.pane_id,
            "terminal_id": terminal.id,
            "workspace_id": terminal.pane_id.split(":")[0],
            "tab_id": terminal.pane_id.replace(":p", ":t"),
            "focused": terminal is self._terminals[0],
            "agent": terminal.agent,
            "agent_status": terminal.status,
            "agent_session": terminal.session,
            "terminal_title": terminal.title or None,
            "scroll": {"offset_from_bottom": terminal.offset, "viewport_rows": terminal.rows},
            "revision": 0,
        }
        return {name: value for name, value in info.items() if value is not None}


if __name__ == "__main__":
    address = Path(os.environ["HERDR_SOCKET_PATH"])
    address.unlink(missing_ok=True)
    stand_in = StandIn(address.parent)
    with Socket(address, stand_in.serve):
        stand_in.watch()
