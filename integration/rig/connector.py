"""The real `farpane connector serve`, and what stands on a client's side of its OAuth."""

import asyncio
import base64
import hashlib
import http.server
import queue
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import httpx
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from integration.rig.server import FARPANE, TIMEOUT, Server

VERIFIER = "v" * 43
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
REDIRECT = "https://chat.example/callback"


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Connector(Server):
    """It shares its state with the desk's main server. `http` keeps cookies, and so plays the browser too."""

    def __init__(self, desk, *arguments):
        super().__init__(desk, command=(FARPANE, "connector", "serve", *arguments), name="connector")

    def get(self, path, **options):
        return self.http.get(httpx.URL(self.url).join(path), **options)

    def post(self, path, **options):
        return self.http.post(httpx.URL(self.url).join(path), **options)

    def register(self, **metadata):
        return self.post("/register", json={"client_name": "Chat", "redirect_uris": [REDIRECT]} | metadata)

    def authorize(self, client, **params):
        usual = {"response_type": "code", "code_challenge": CHALLENGE, "redirect_uri": REDIRECT, "state": "s"}
        return self.get("/authorize", params=usual | {"client_id": client["client_id"]} | params)

    def printed_code(self):
        return re.findall(r"type (\S+) there", self.log())[-1]

    def approve(self, client):
        """Returns the authorization code."""
        page = self.authorize(client).headers["location"]
        return query_of(self.post(page, data={"code": self.printed_code()}).headers["location"])["code"]

    def ask_token(self, client, **form):
        credentials = {key: client[key] for key in ("client_id", "client_secret") if key in client}
        return self.post("/token", data=credentials | form)

    def exchange(self, client, code, **form):
        usual = {"grant_type": "authorization_code", "code_verifier": VERIFIER, "redirect_uri": REDIRECT}
        return self.ask_token(client, code=code, **usual | form)

    def refresh(self, client, tokens):
        return self.ask_token(client, grant_type="refresh_token", refresh_token=tokens["refresh_token"])

    def grant(self, client):
        return self.exchange(client, self.approve(client)).raise_for_status().json()

    def rpc(self, token, method="tools/list", params=None, headers=None):
        usual = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        return self.post("/mcp", json=body, headers=usual | (headers or {}))


class OfficialClient:
    """The `mcp` package's client, with its callback on an origin of its own. The test plays its user."""

    def __init__(self, connector, name="Claude"):
        self._url, self._name = f"{connector.url}/mcp", name
        self._tokens = self._registration = None
        self._links, self.callbacks = queue.Queue(), []
        self._returns = queue.Queue()
        self._thread = ThreadPoolExecutor(1)
        client = self

        class Callback(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response_only(200)
                self.end_headers()
                if self.path.startswith("/callback"):
                    client.callbacks.append(query_of(self.path))
                    client._returns.put(query_of(self.path))

        self._callback = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Callback)

    def __enter__(self):
        threading.Thread(target=self._callback.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *exc):
        self._returns.put({})
        self._thread.shutdown()
        self._callback.shutdown()
        self._callback.server_close()

    def start(self, use, **options):
        """Connect in the background. Returns a future of `await use(client)`."""
        return self._thread.submit(lambda: asyncio.run(self._connect(use, options)))

    def link(self):
        """Where it asks its user to go."""
        return self._links.get(timeout=TIMEOUT)

    async def _connect(self, use, options):
        async def send_user(url):
            self._links.put(url)

        async def await_user():
            return AuthorizationCodeResult(**await asyncio.to_thread(self._returns.get, timeout=TIMEOUT))

        redirect = f"http://localhost:{self._callback.server_port}/callback"
        metadata = OAuthClientMetadata(client_name=self._name, redirect_uris=[redirect])
        auth = OAuthClientProvider(self._url, metadata, self, send_user, await_user)
        async with (
            httpx2.AsyncClient(auth=auth, timeout=TIMEOUT, trust_env=False) as session,
            Client(streamable_http_client(self._url, http_client=session), **options) as client,
        ):
            return await use(client)

    async def get_tokens(self):
        return self._tokens

    async def set_tokens(self, tokens):
        self._tokens = tokens

    async def get_client_info(self):
        return self._registration

    async def set_client_info(self, registration):
        self._registration = registration
