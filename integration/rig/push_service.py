"""A Web Push service on loopback that is as strict as Apple's, and can read what it is sent.

with PushService(desk) as service, Server(desk, service.env) as server:
    inbox = service.subscribe(server.call)
    inbox.wait(1).title
"""

import base64
import datetime
import ipaddress
import json
import re
import secrets
import ssl
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils

from integration.rig.waiting import wait

UNROUTABLE = re.compile(r"(localhost|\.local|\.invalid|[/@][\d.]+)(:\d+)?/?$")


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


@dataclass
class Pushed:
    at: float  # perf_counter
    headers: dict
    claims: dict
    text: str

    @property
    def payload(self):
        return json.loads(self.text)

    @property
    def title(self):
        return self.payload["notification"]["title"]


class Inbox:
    """One subscription, with the keys that its browser would hold."""

    def __init__(self, endpoint, server_key):
        self.endpoint, self.server_key = endpoint, server_key
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self.pushes = []  # those accepted
        self.attempts = 0
        self.answers = []  # (status, reason) for the next pushes, in place of acceptance
        self.awake = threading.Event()  # cleared, it answers nothing
        self.awake.set()

    @property
    def keys(self):
        point = self.key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        return {"p256dh": encoded(point), "auth": encoded(self.auth)}

    def params(self, origin="https://desk.tail1234.ts.net:8443"):
        return {"endpoint": self.endpoint, **self.keys, "origin": origin}

    def titles(self):
        return [push.title for push in self.pushes]

    def wait(self, count):
        """The push of that number, counted from 1."""
        wait(lambda: len(self.pushes) >= count, f"push {count}", explain=lambda: str(self.titles()))
        return self.pushes[count - 1]


class PushService:
    def __init__(self, desk):
        self.inboxes = {}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.service = self
        certificate = _certify(desk.root / "push.pem")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        self._http.socket = context.wrap_socket(self._http.socket, server_side=True)
        self.origin = f"https://127.0.0.1:{self._http.server_port}"
        self.env = {"FARPANE_PUSH_LOOPBACK_PORT": self._http.server_port, "SSL_CERT_FILE": certificate}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exc):
        for inbox in self.inboxes.values():
            inbox.awake.set()
        self._http.shutdown()
        self._http.server_close()

    def inbox(self, server_key):
        path = f"/w/?token={secrets.token_urlsafe(16)}%2b%2f%3d"  # escaped, as Microsoft's are
        self.inboxes[path] = Inbox(self.origin + path, server_key)
        return self.inboxes[path]

    def subscribe(self, call, **where):
        inbox = self.inbox(call("push.key")["key"])
        call("push.subscribe", **inbox.params(**where))
        return inbox

    def receive(self, path, headers, body):
        """Returns a status and a reason."""
        at = time.perf_counter()
        if (inbox := self.inboxes.get(path)) is None:
            return 404, "BadPath"
        inbox.attempts += 1
        inbox.awake.wait()
        if inbox.answers:
            return inbox.answers.pop(0)
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", headers["Authorization"]).groups()
        if key != inbox.server_key:
            return 403, "VapidPkHashMismatch"
        if not (claims := self._verified(token, key)):
            return 403, "BadJwtToken"
        if int(headers.get("TTL", 0)) <= 0:
            return 400, "BadTtl"
        topic = headers.get("Topic", "")
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,32}", topic) or len(topic) % 4 == 1:
            return 400, "BadWebPushTopic"
        if headers.get("Urgency", "normal") not in ("very-low", "low", "normal", "high"):
            return 400, "BadUrgency"
        if len(body) > 4096:
            return 413, "PayloadTooLarge"
        text = http_ece.decrypt(
            body, private_key=inbox.key, auth_secret=inbox.auth, version=headers["Content-Encoding"]
        )
        inbox.pushes.append(Pushed(at, dict(headers), claims, text.decode()))
        return 201, ""

    def _verified(self, token, key):
        signed, _, signature = token.rpartition(".")
        head, claims = (json.loads(decoded(part)) for part in signed.split("."))
        r, s = int.from_bytes(decoded(signature)[:32]), int.from_bytes(decoded(signature)[32:])
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decoded(key))
        try:
            public.verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256()))
        except InvalidSignature:
            return None
        sound = (
            head["alg"] == "ES256"
            and claims["aud"] == self.origin
            and 0 < claims["exp"] - time.time() <= 86_400
            and claims["sub"].startswith(("https://", "mailto:"))
            and not UNROUTABLE.search(claims["sub"])
        )
        return claims if sound else None


class _Handler(BaseHTTPRequestHandler):
    wbufsize = -1  # the head and the body arrive together

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, reason = self.server.service.receive(self.path, self.headers, body)
        answer = json.dumps({"reason": reason}).encode() if reason else b""
        self.send_response(status)
        if status // 100 == 3:
            self.send_header("Location", reason)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


def _certify(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Mock push service"), datetime.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(loopback, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path
