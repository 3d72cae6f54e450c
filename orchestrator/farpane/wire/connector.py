"""Consent for the connector."""

from farpane.wire.base import Params, Wire


class ConsentRequest(Wire, frozen=True):
    id: str
    client: str  # the name that it gives itself
    host: str  # where the browser is sent with the approval
    number: str  # also on the consent page, to tell this request from a stranger's


class OfferedFolder(Wire, frozen=True):
    name: str
    path: str
    network: bool


class ConsentRequests(Wire, frozen=True):
    requests: list[ConsentRequest]  # oldest first
    folders: list[OfferedFolder]


class ConsentParams(Params, frozen=True):
    request: str
    approve: bool
