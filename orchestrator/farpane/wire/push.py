"""Web Push: subscriptions, each device's choices, and what became of its last push."""

from typing import Annotated, Literal

from msgspec import Meta

from farpane.wire.base import Params, SessionParams, Time, Wire

# confirmed: the device showed a test. accepted: the service took it, which proves no delivery.
# gone: the subscription has ended. refused: another try would fail too. unreachable: it may not.
PushState = Literal["confirmed", "accepted", "gone", "refused", "unreachable"]


class PushOutcome(Wire, frozen=True):
    state: PushState
    message: str  # with the service's own reason, if it gave one
    at: Time


class PushDevice(Wire, frozen=True):
    id: str
    name: str
    subscribed: bool
    outcome: PushOutcome | None


class PushStatus(Wire, frozen=True):
    """Every paired browser, and any token that has subscribed."""

    devices: list[PushDevice]


class PushSettings(Wire, frozen=True):
    """The caller's own, but for `muted`, which holds for every device."""

    subscribed: bool
    dialogs: bool
    turns: bool
    outcome: PushOutcome | None
    muted: list[str]  # session ids


class PushKey(Wire, frozen=True):
    key: str  # the applicationServerKey, in base64url


class SubscribeParams(Params, frozen=True):
    endpoint: Annotated[str, Meta(max_length=4096)]
    p256dh: Annotated[str, Meta(pattern=r"(?a)^B[\w-]{86}=?\Z")]  # an uncompressed point, in base64url
    auth: Annotated[str, Meta(pattern=r"(?a)^[\w-]{22}(==)?\Z")]
    origin: Annotated[str, Meta(pattern=r"(?a)^https?://[\w.:\[\]-]{1,260}\Z")]  # where a tap leads


class ChooseParams(Params, frozen=True):
    dialogs: bool | None = None
    turns: bool | None = None


class MuteParams(SessionParams, frozen=True):
    muted: bool


class PresenceParams(Params, frozen=True):
    looking: bool


class ConfirmParams(Params, frozen=True):
    receipt: str


class SessionOccasion(Wire, frozen=True):
    """Something that a push could tell of."""

    session: str
    kind: Literal["dialog", "turn"]
    at: Time  # also names it, among that session's occasions
    due: bool  # false while it is held, as for someone typing at the desk


class Occasions(Wire, frozen=True):
    occasions: list[SessionOccasion]
