"""What the library's OAuth handlers ask of us, answered from clients, consents and grants."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

from farpane.connector.auditing import Auditor
from farpane.connector.clients import Clients
from farpane.connector.consents import LIFETIME, Consents
from farpane.connector.grants import ACCESS_SECONDS, Grant, Grants, Tokens
from farpane.wire.connector import ConsentRequest


@dataclass
class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    base_url: str
    resource: str
    clients: Clients
    consents: Consents
    grants: Grants
    auditor: Auditor
    on_request: Callable[[ConsentRequest], None]
    browser: str = ""  # the asking browser's secret, on the copy that handles one call of /authorize

    async def get_client(self, client_id: str) -> OAuthClientInformationFull | None:
        return self.clients.find(client_id)

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        self.clients.add(client_info)

    async def authorize(self, client: OAuthClientInformationFull, params: AuthorizationParams) -> str:
        if params.resource and params.resource.rstrip("/").lower() not in (self.resource, self.base_url):
            raise AuthorizeError("invalid_target", f"This connector is {self.resource}.")
        name, host = str(client.client_name), str(params.redirect_uri.host)
        request = self.consents.open(self.browser, client.client_id, name, host, params.model_dump_json())
        asyncio.get_running_loop().call_later(LIFETIME, self.consents.announce)  # takes it off the phones
        self.on_request(request)
        return f"{self.base_url}/consent/{request.id}"

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> AuthorizationCode | None:
        if not (consent := self.consents.approved(authorization_code)):
            return None
        params = AuthorizationParams.model_validate_json(consent.params)
        return AuthorizationCode(
            **params.model_dump(exclude={"state", "scopes"}),
            code=authorization_code,
            scopes=params.scopes or [],
            expires_at=consent.expires,
            client_id=consent.client_id,
            subject=consent.request.id,
        )

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        if not self.consents.spend(str(authorization_code.subject)):
            raise TokenError("invalid_grant", "That code has been used.")
        scope = " ".join(authorization_code.scopes)
        grant, tokens = self.grants.add(client.client_id, str(client.client_name), scope)
        self.auditor.note(grant.device.name, "connector.grant", None, "ok")
        return _response(tokens, scope)

    async def load_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: str
    ) -> RefreshToken | None:
        if grant := self.grants.refreshed_by(refresh_token):
            return RefreshToken(token=refresh_token, client_id=grant.client_id, scopes=grant.scope.split())
        if (copied := self.grants.copied_from(refresh_token)) and copied.client_id == client.client_id:
            self._revoke(copied, "token_reused")
        return None

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        if not (tokens := self.grants.rotate(refresh_token.token)):
            raise TokenError("invalid_grant", "That refresh token has been used or revoked.")
        return _response(tokens, " ".join(scopes))

    async def load_access_token(self, token: str) -> AccessToken | None:
        if not (grant := self.grants.accessed_by(token)):
            return None
        return AccessToken(
            token=token,
            client_id=grant.client_id,
            scopes=grant.scope.split(),
            resource=self.resource,
            subject=grant.device.id,
            claims={"name": grant.device.name},
        )

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        if grant := self.grants.accessed_by(token.token) or self.grants.refreshed_by(token.token):
            self._revoke(grant, "ok")

    def _revoke(self, grant: Grant, outcome: str) -> None:
        self.grants.revoke(grant)
        self.auditor.note(grant.device.name, "connector.revoke", None, outcome)


def _response(tokens: Tokens, scope: str) -> OAuthToken:
    return OAuthToken(
        access_token=tokens.access,
        refresh_token=tokens.refresh,
        expires_in=ACCESS_SECONDS,
        scope=scope or None,
    )
