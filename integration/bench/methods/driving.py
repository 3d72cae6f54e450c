"""The methods that drive an agent, on the real ones."""

import random
import threading

from integration.bench.history import Text
from integration.rig.codex import Codex
from integration.rig.messages_api import text, tool
from integration.rig.scripted_api import gate

MESSAGES = {"of a line": 60, "of 256 kB": 256_000}  # bytes


def _code(size):
    return Text(random.Random(size)).code(size // 30).encode()[:size].decode(errors="ignore").strip()


def _deliver(watch, session, of, size):
    with watch.during(f"Delivering a message {of}"):
        id = session.send(_code(size))
        watch.phone.client.wait_event(
            "message.changed",
            lambda now: (now["message"]["id"], now["message"]["state"]) == (id, "delivered"),
            timeout=300,  # Claude Code redraws after every three lines that are pasted
        )
    session.wait_status("idle")


def messages(watch, claude, **_):
    session = watch.phone.session(claude.launch("talk", size=(200, 60)))
    own = {"session": session.id}
    for method in ("sessions.list", "sessions.watch", "occasions.watch", "ping"):
        watch.again(method)
    for view in ("screen", "activity"):
        watch.again(f"{view}.watch", **own)
    for of, size in MESSAGES.items():
        message = {"id": f"held {of}", **own}
        watch.desk.tmux("copy-mode", "-t", session.pane.id)  # which keeps it in the queue
        session.wait_obstacle("copy_mode")
        watch.once("message.send", of, text=_code(size), **message)
        watch.again("message.edit", of, text=_code(size), **message)
        watch.again("messages.watch", f"with one {of}")
        for method in ("message.get", "message.retry", "message.steer"):
            watch.again(method, of, **message)
        watch.once("message.dismiss", of, **message)
        watch.once("session.unblock", **own)
        _deliver(watch, session, f"{of} to Claude Code", size)
    claude.api.script(
        "report", [text("\n\n".join(Text(random.Random(n)).reply() for n in range(20)), delay=0.001)]
    )
    with watch.during("A 30 kB reply, with the screen and the activity watched"):
        session.deliver("report")
        session.wait_status("working")
        session.wait_status("idle")
    claude.api.script("linger", [text("Wait."), gate(go := threading.Event())])
    session.deliver("linger")
    session.wait_status("working")
    watch.once("session.stop", **own)
    go.set()
    session.wait_status("idle")
    watch.once("screen.type", "of 4,096 characters", text="word " * 819, **own)
    watch.once("screen.press", key="ctrl+c", **own)
    for view in ("screen", "activity"):
        watch.again(f"{view}.unwatch", **own)
    session.pane.close()


def dialogs(watch, claude, **_):
    session = watch.phone.session(claude.launch("ask"))
    own = {"session": session.id}
    for lines in (10, 2000):  # past some size, Claude Code draws none of it
        of, content = f"to write {lines:,} lines", Text(random.Random(lines)).code(lines)
        claude.api.script(of, [tool("Write", file_path=f"{session.pane.cwd}/{lines}.py", content=content)])
        with watch.during(f"A message, until its dialog {of}"):
            session.send(of)
            dialog = session.answerable()
        watch.again("sessions.list", f"with a dialog {of}")
        watch.once("dialog.answer", of, dialog=session.answerable()["id"], option="1", **own)
        session.wait_status("idle")
    watch.once("session.mode", mode="plan", **own)
    watch.once("session.picker", picker="model", **own)
    watch.once("dialog.cancel", dialog=session.dialog(after=dialog)["id"], **own)
    session.pane.close()


def codex(watch, **_):
    with Codex(watch.desk) as agent:
        session = watch.phone.session(agent.launch("api"))
        _deliver(watch, session, "of 256 kB to Codex", 256_000)
        watch.once("session.identify", session=session.id)
        session.pane.close()


def lifecycle(watch, claude, **_):
    claude.trust(cwd := watch.desk.folder("fresh"))
    asked = {"agent": "claude", "profile": "work", "cwd": str(cwd), "message": "hello"}
    own = {"session": watch.once("session.start", **asked)["session"]["id"]}
    answered = watch.phone.client.wait_event(
        "session.changed",
        lambda now: now["session"]["id"] == own["session"] and now["session"]["last_line"] == "Done.",
    )
    watch.again("session.rename", name="A better name", **own)
    watch.again("push.mute", muted=True, **own)
    watch.once("session.close", **own)
    watch.once("conversation.resume", conversation=answered["session"]["conversation"])
