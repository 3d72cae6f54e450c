"""The consent page. It is public, so nothing on it approves but a code from the owner's terminal."""

import base64
import hashlib
from html import escape
from importlib.resources import files
from string import Template

from mcp.server.auth.provider import AuthorizationParams, construct_redirect_uri
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route, request_response

from farpane.access.devices import digest
from farpane.connector.auditing import Auditor
from farpane.connector.consents import Consent, Consents, authorization_code
from farpane.connector.handshake import Handshake, Step
from farpane.connector.oauth import COOKIE, limited
from farpane.refusal import Refusal
from farpane.wire.connector import OfferedFolder

_FRAME, _ASKING, _GONE, _STYLE, _SCRIPT = (
    (files(__name__) / name).read_text("utf-8")
    for name in ("frame.html", "asking.html", "gone.html", "style.css", "waiting.js")
)


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


# No form-action: browsers apply it to the redirect that follows a form, which here leaves for the client.
_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; style-src {_allowed(_STYLE)}; "
    f"script-src {_allowed(_SCRIPT)}; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ConsentPage:
    def __init__(self, base_url: str, consents: Consents, auditor: Auditor, handshake: Handshake) -> None:
        self._base_url = base_url
        self._consents = consents
        self._auditor = auditor
        self._handshake = handshake

    def routes(self) -> list[Route]:
        return [
            Route("/consent/{id}", self._show, methods=["GET"]),
            Route("/consent/{id}", limited(request_response(self._answer)), methods=["POST"]),
            Route("/consent/{id}/waiting", self._is_waiting, methods=["GET"]),
        ]

    def _consent(self, request: Request) -> Consent | None:
        """Only for the browser that asked: a link to somebody else's request shows nothing."""
        id = request.path_params["id"]
        return self._consents.with_id(id) if digest(request.cookies.get(COOKIE, "")) == id else None

    async def _is_waiting(self, request: Request) -> Response:
        consent = self._consent(request)
        return JSONResponse(bool(consent and consent.verdict == "waiting"), headers=_HEADERS)

    async def _answer(self, request: Request) -> Response:
        form = await request.form()
        consent = self._consent(request)
        ours = request.headers.get("origin", self._base_url) == self._base_url
        if not (ours and consent and consent.verdict == "waiting"):
            return await self._show(request)
        refusal = None
        action = "consent.deny" if "deny" in form else "consent.code"
        try:
            if "deny" in form:
                self._consents.answer(consent.request.id, approve=False)
            else:
                self._consents.redeem(consent.request.id, str(form.get("code", "")))
        except Refusal as error:
            refusal = error
        if not (refusal and refusal.reason == "rate_limited"):
            self._auditor.note(None, action, None, refusal.reason if refusal else "ok")
        return await self._show(request, refusal)

    async def _show(self, request: Request, refusal: Refusal | None = None) -> Response:
        if not (consent := self._consent(request)):
            return _page(_GONE, 404)
        if consent.verdict != "waiting":
            return self._send_back(consent, request.cookies[COOKIE])
        folders = "".join(map(_folder, self._consents.waiting().folders))
        body = Template(_ASKING).substitute(
            client=escape(consent.request.client),
            host=escape(consent.request.host),
            number=consent.request.number,
            folders=folders or "<li>None yet<small>Add one with farpane connector add</small></li>",
            error=escape(refusal.message) if refusal else "",
            script=_SCRIPT,
        )
        return _page(body, 200 if not refusal else 429 if refusal.reason == "rate_limited" else 403)

    def _send_back(self, consent: Consent, browser: str) -> Response:
        self._handshake.reach(Step.redirect)
        params = AuthorizationParams.model_validate_json(consent.params)
        approved = consent.verdict == "approved"
        answer = {"code": authorization_code(browser)} if approved else {"error": "access_denied"}
        answer["iss"] = self._base_url  # RFC 9207: the client checks which server answered
        # 303, so that the callback is fetched with GET even after our form's POST.
        target = construct_redirect_uri(str(params.redirect_uri), **answer, state=params.state)
        return RedirectResponse(target, 303, _HEADERS)


def _folder(folder: OfferedFolder) -> str:
    """By name alone: a stranger can open this page, and a path would tell them the user's name."""
    return f"<li>{escape(folder.name)}<small>Network {'on' if folder.network else 'off'}</small></li>"


def _page(body: str, status: int) -> Response:
    return HTMLResponse(Template(_FRAME).substitute(style=_STYLE, body=body), status, _HEADERS)
