"""What the server and the worker say to each other, one JSON line at a time."""

from msgspec import Struct

from farpane.wire.push import PushState, SubscribeParams


class Keys(Struct, frozen=True):
    """The VAPID pair, in base64url."""

    private: str
    public: str


class Generate(Struct, frozen=True, tag=True):
    """Comes to Keys."""


class Sign(Struct, frozen=True, tag=True):
    """Comes to an Authorization header."""

    private: str
    audience: str
    contact: str


class Post(Struct, frozen=True, tag=True):
    """Comes to an Answer."""

    subscription: SubscribeParams
    headers: dict[str, str]
    body: str
    loopback_port: int | None


class Answer(Struct, frozen=True):
    state: PushState
    message: str


Job = Generate | Sign | Post
