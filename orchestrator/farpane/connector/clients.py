"""Registered clients. Anybody may register, so registrations are bounded, and worth nothing alone."""

import base64
import hmac
import sqlite3
from urllib.parse import unquote

from mcp.server.auth.middleware.client_auth import AuthenticationError, ClientAuthenticator
from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl
from starlette.requests import Request

from farpane.access.devices import NAME_LIMIT, digest
from farpane.access.hosts import is_loopback
from farpane.state import transaction

IDLE_LIMIT = 100  # clients with no grant and no request
_KEPT = {"client_id", "redirect_uris", "grant_types", "token_endpoint_auth_method"}


class Client(OAuthClientInformationFull):
    """As it is stored: `client_secret` is a digest, and `client_name` is safe to print."""

    client_name: str

    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        """Consent is all or nothing, so a scope means nothing here and none is worth failing for."""
        return requested_scope.split() if requested_scope else None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        # RFC 8252, 7.3: a program on the user's machine listens on whichever port is free.
        registered = map(_without_port, self.redirect_uris or ())
        if redirect_uri and _is_local(redirect_uri) and _without_port(redirect_uri) in registered:
            return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


class Clients(ClientAuthenticator):
    """In place of the library's authenticator, which needs each secret stored as it is."""

    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state

    def add(self, offered: OAuthClientInformationFull) -> None:
        for uri in offered.redirect_uris or ():
            if not (uri.scheme == "https" or _is_local(uri)) or uri.fragment or uri.username or uri.password:
                rule = "A redirect URI must be https, or http on loopback, with no fragment or user name."
                raise RegistrationError("invalid_redirect_uri", rule)
        name = "".join(filter(str.isprintable, offered.client_name or "")).strip()[:NAME_LIMIT]
        client = Client(
            **offered.model_dump(include=_KEPT),
            client_name=name or "Unnamed client",
            client_secret=offered.client_secret and digest(offered.client_secret),
        )
        with transaction(self._state):
            self._state.execute(
                """DELETE FROM connector_clients WHERE id IN (
                    SELECT id FROM connector_clients WHERE id NOT IN (
                        SELECT client_id FROM connector_grants UNION SELECT client_id FROM connector_requests
                    ) ORDER BY rowid DESC LIMIT -1 OFFSET ?
                )""",
                (IDLE_LIMIT - 1,),
            )
            self._state.execute(
                "INSERT INTO connector_clients VALUES (?, ?)", (client.client_id, client.model_dump_json())
            )

    def find(self, id: str) -> Client | None:
        row = self._state.execute("SELECT client FROM connector_clients WHERE id = ?", (id,)).fetchone()
        return Client.model_validate_json(row[0]) if row else None

    async def authenticate_request(self, request: Request) -> Client:
        id, secret = await _credentials(request)
        client = self.find(id)
        if not client or (
            client.client_secret and not hmac.compare_digest(client.client_secret, digest(secret))
        ):
            raise AuthenticationError("The client is unknown, or its secret is wrong.")
        return client


async def _credentials(request: Request) -> tuple[str, str]:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        form = await request.form()
        return str(form.get("client_id", "")), str(form.get("client_secret", ""))
    try:
        id, _, secret = base64.b64decode(encoded).decode().partition(":")
    except ValueError:
        raise AuthenticationError("The Authorization header cannot be read.") from None
    return unquote(id), unquote(secret)


def _is_local(uri: AnyUrl) -> bool:
    return uri.scheme == "http" and is_loopback((uri.host or "").strip("[]"))


def _without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return uri.scheme, uri.username, uri.password, uri.host, uri.path, uri.query, uri.fragment
