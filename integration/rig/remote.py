"""A phone, as far as the RPC goes: it watches, and knows only what it has been told."""

import uuid

from integration.rig.waiting import wait


class Remote:
    def __init__(self, server):
        self.client = server.connect()
        self.call = self.client.call
        self._listed = self.call("sessions.watch")["sessions"]
        self._stored = self.call("messages.watch")["messages"]

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.client.close()

    def told(self, method):
        return [params for _, name, params in list(self.client.events) if name == method]

    def sessions(self):
        sessions = {session["id"]: session for session in self._listed}
        for _, name, params in list(self.client.events):
            if name == "session.changed":
                sessions[params["session"]["id"]] = params["session"]
            elif name == "session.removed":
                sessions.pop(params["id"], None)
        return list(sessions.values())

    def message(self, message_id):
        known = [*self._stored, *(params["message"] for params in self.told("message.changed"))]
        return next((message for message in reversed(known) if message["id"] == message_id), None)

    def session(self, pane):
        """The session in `pane`, once it is listed."""
        handle = RemoteSession(self, pane)
        handle.id = handle.wait(lambda session: True, "to be listed")["id"]
        return handle


class RemoteSession:
    def __init__(self, remote, pane):
        self.remote, self.pane, self.id = remote, pane, None

    def now(self):
        return next((each for each in self.remote.sessions() if each["pane"] == self.pane.id), None)

    def call(self, method, **params):
        return self.remote.call(method, session=self.id, **params)

    def wait(self, test, what="a state"):
        def passing():
            return (session := self.now()) and test(session) and session

        return wait(passing, f"the session {what}", explain=lambda: f"{self.now()}\n{self.pane.screen()}")

    def wait_status(self, status):
        return self.wait(lambda session: session["status"] == status, f"to be {status}")

    def wait_obstacle(self, reason):
        return self.wait(
            lambda session: (session["obstacle"] or {}).get("reason") == reason, f"with {reason}"
        )

    def dialog(self, test=lambda dialog: True, after=None):
        """The open dialog, once there is one that passes `test` and is not the showing `after`."""

        def open_now(session):
            dialog = session["dialog"]
            return dialog and dialog["id"] != (after or {}).get("id") and test(dialog)

        return self.wait(open_now, "to show a dialog")["dialog"]

    def answerable(self):
        """A dialog that its agent is slow to draw shows at first with no options."""

        def free(now):
            return now["dialog"] and now["dialog"]["options"] and not now["obstacle"]

        return self.wait(free, "to show a free dialog")["dialog"]

    def answer(self, dialog, label, **text):
        """Choose the option with this label, or else the first whose label begins with it."""
        options = sorted(dialog["options"], key=lambda option: option["label"] != label)
        option = next((option for option in options if option["label"].startswith(label)), None)
        assert option, f"no {label!r} in {dialog}\n{self.pane.screen()}"
        return self.call("dialog.answer", dialog=dialog["id"], option=option["id"], **text)

    def send(self, text, **how):
        message_id = uuid.uuid4().hex
        self.call("message.send", id=message_id, text=text, **how)
        return message_id

    def wait_message(self, message_id, state, note=""):
        def reached():
            message = self.remote.message(message_id)
            return message and message["state"] == state and note in (message["note"] or "") and message

        def explain():
            return f"{self.remote.message(message_id)}\n{self.pane.screen()}"[-5000:]

        return wait(reached, f"the message to be {state}", explain=explain)

    def deliver(self, text):
        return self.wait_message(self.send(text), "delivered")

    def html(self):
        page = self.remote.call("conversation.page", conversation=self.now()["conversation"])
        return "".join(item["html"] for item in page["items"])
