"""What a push says: the project, never the work. Pure."""

import hashlib
import json
from collections.abc import Sequence

from msgspec import Struct

from farpane.wire.hosts import HostState
from farpane.wire.sessions import Session

TTL = 6 * 3600  # how long a service keeps a push for a phone that is off. Apple refuses 0
_LONGEST_NAME = 40
_MOST_NAMES = 3
_ASKS = {
    "permission": "asks for permission",
    "question": "has a question",
    "plan": "has a plan for you",
    "trust": "asks whether to trust the folder",
}


class Notice(Struct, frozen=True):
    title: str
    body: str
    path: str
    tag: str  # a push replaces any with the same tag, at the service and on the device
    receipt: str | None = None  # for the service worker to hand back

    @property
    def headers(self) -> dict[str, str]:
        # A Topic must be base64url of at most 32 characters, and for Apple not 4n+1 of them.
        topic = hashlib.sha256(self.tag.encode()).hexdigest()[:32]
        return {"TTL": str(TTL), "Urgency": "high", "Topic": topic}

    def payload(self, origin: str, badge: int) -> str:
        notification = {
            "title": self.title,
            "body": self.body,
            "navigate": origin + self.path,
            "tag": self.tag,
            "app_badge": badge,  # where the first Safari with declarative push reads it
        }
        # iOS shows a declarative push by itself, without the service worker that has to confirm a test.
        form = {"receipt": self.receipt} if self.receipt else {"web_push": 8030}
        return json.dumps(form | {"notification": notification, "app_badge": badge}, ensure_ascii=False)


def needs_you(session: Session) -> Notice:
    asks = _ASKS.get(session.dialog.kind if session.dialog else "", "is waiting")
    body = f"{_short(session.agent_label)} {asks}."
    return Notice(f"{_where(session)} needs you", body, f"/#/session/{session.id}", session.id)


def finished(sessions: Sequence[Session]) -> Notice:
    first, *others = sessions
    if not others:
        body = f"{_short(first.agent_label)} is ready for more."
        return Notice(f"{_where(first)} has finished", body, f"/#/session/{first.id}", "finished")
    names = list(dict.fromkeys(map(_where, sessions)))
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    body = ", ".join(names[:_MOST_NAMES]) + more
    return Notice(f"{len(sessions)} sessions have finished", body, "/#/", "finished")


def unreachable(host: HostState) -> Notice:
    return Notice(f"{host.name} is unreachable", "Its sessions cannot call you.", "/#/", f"{host.name}:")


def trial(receipt: str) -> Notice:
    return Notice("Farpane", "Notifications reach this device.", "/#/settings", "test", receipt)


def _where(session: Session) -> str:
    return _short(session.project) + (f" on {session.host}" if session.host else "")


def _short(name: str) -> str:
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
