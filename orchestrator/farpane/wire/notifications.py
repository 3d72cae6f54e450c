"""What a WebSocket client is sent after a `watch` call."""

from farpane.wire.base import Wire
from farpane.wire.connector import ConsentRequests
from farpane.wire.conversations import ConversationChanged
from farpane.wire.history import IndexProgress
from farpane.wire.hosts import HostList
from farpane.wire.messages import MessageChanged
from farpane.wire.push import Occasions
from farpane.wire.screens import Activity, ScreenView
from farpane.wire.sessions import BackendsChanged, SessionChanged, SessionRemoved

NOTIFICATIONS: dict[type[Wire], str] = {
    SessionChanged: "session.changed",
    SessionRemoved: "session.removed",
    BackendsChanged: "backends.changed",
    HostList: "hosts.changed",
    MessageChanged: "message.changed",
    ConversationChanged: "conversation.changed",
    ScreenView: "screen.changed",
    Activity: "activity.changed",
    IndexProgress: "index.changed",
    ConsentRequests: "consents.changed",
    Occasions: "occasions.changed",
}
