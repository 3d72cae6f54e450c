"""The OAuth endpoints: the library's handlers, with bounds on what a stranger can ask of them."""

import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.metadata import MetadataHandler, ProtectedResourceMetadataHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.routes import build_metadata, cors_middleware
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.server.transport_security import RequestBodyLimitMiddleware
from mcp.shared.auth import ProtectedResourceMetadata
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from farpane.access.codes import Quota
from farpane.connector.consents import LIFETIME
from farpane.connector.handshake import Handshake, Step
from farpane.connector.provider import Provider
from farpane.refusal import Refusal

BODY_LIMIT = 16_384
PER_MINUTE = 30  # registrations, and requests for consent
COOKIE = "farpane_consent"
SCOPE = "connector"

Handler = Callable[[Request], Awaitable[Response]]


def oauth_routes(provider: Provider, settings: AuthSettings, handshake: Handshake) -> list[Route]:
    def route(path: str, methods: list[str], handler: Handler, step: Step | None) -> Route:
        async def noted(request: Request) -> Response:
            response = await handler(request)
            if step:
                handshake.reach(step, response.status_code if response.status_code >= 400 else None)
            return response

        app = limited(cors_middleware(noted, methods))
        return Route(path, app, methods=[*methods, "OPTIONS"])

    async def authorize(request: Request) -> Response:
        browser = secrets.token_urlsafe(32)
        response = await AuthorizationHandler(replace(provider, browser=browser)).handle(request)
        location = response.headers.get("location", "")
        if location.startswith(f"{provider.base_url}/consent/"):
            path, secure = location.removeprefix(provider.base_url), location.startswith("https:")
            response.set_cookie(COOKIE, browser, LIFETIME, path=path, secure=secure, httponly=True)
            return response
        # Anybody can register any https address, so errors are shown here: a redirect would be an open one.
        return _shown(location) if location else response

    advertised = ClientRegistrationOptions(enabled=True, valid_scopes=[SCOPE, "offline_access"])
    metadata = build_metadata(settings.issuer_url, None, advertised, RevocationOptions(enabled=True))
    metadata.authorization_response_iss_parameter_supported = True  # the consent page adds it
    server = MetadataHandler(metadata)
    resource = ProtectedResourceMetadataHandler(
        ProtectedResourceMetadata.model_validate(
            {
                "resource": provider.resource,
                "authorization_servers": [provider.base_url],
                "scopes_supported": [SCOPE],
            }
        )
    )
    register = RegistrationHandler(provider, ClientRegistrationOptions(enabled=True)).handle
    return [
        route("/.well-known/oauth-protected-resource", ["GET"], resource.handle, Step.discovery),
        route("/.well-known/oauth-protected-resource/mcp", ["GET"], resource.handle, Step.discovery),
        route("/.well-known/oauth-authorization-server", ["GET"], server.handle, Step.discovery),
        route("/register", ["POST"], _rationed(register, "registrations"), Step.registration),
        route("/authorize", ["GET"], _rationed(authorize, "requests for consent"), Step.consent),
        route("/token", ["POST"], TokenHandler(provider, provider.clients).handle, Step.token),
        route("/revoke", ["POST"], RevocationHandler(provider, provider.clients).handle, None),
    ]


def limited(app: ASGIApp) -> ASGIApp:
    return RequestBodyLimitMiddleware(app, BODY_LIMIT)


def _shown(location: str) -> Response:
    query = dict(parse_qsl(urlsplit(location).query))
    return JSONResponse({key: query.get(key) for key in ("error", "error_description")}, 400)


def _rationed(handler: Handler, what: str) -> Handler:
    quota = Quota(PER_MINUTE, what)

    async def rationed(request: Request) -> Response:
        now = time.time()
        try:
            quota.check(now)
        except Refusal as refusal:
            error = {"error": "temporarily_unavailable", "error_description": refusal.message}
            return JSONResponse(error, 429, {"Retry-After": "60"})
        quota.count(now)
        return await handler(request)

    return rationed
