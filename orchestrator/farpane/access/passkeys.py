"""Passkeys. A browser may have one, which proves that its owner is back."""

import base64
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
from anyio.to_thread import run_sync

from farpane.refusal import Refusal

CHALLENGE_SECONDS = 300
CHALLENGE_LIMIT = 1000  # anyone may ask for one


class Passkey(NamedTuple):
    id: str  # base64url, as browsers give it
    public_key: bytes
    uses: int  # the authenticator's own count. Synced passkeys leave it at 0
    origin: str


class Proof(msgspec.Struct):
    """A browser's answer to a challenge."""

    challenge: str
    credential: dict[str, object]  # a PublicKeyCredential, as JSON


class Passkeys:
    def __init__(self, state: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self._state = state
        self._clock = clock
        self._challenges: dict[str, tuple[bytes, float]] = {}

    def id_of(self, device: str) -> str | None:
        row = self._state.execute("SELECT id FROM passkeys WHERE device = ?", (device,)).fetchone()
        return row[0] if row else None

    def challenge(self) -> str:
        if len(self._challenges) == CHALLENGE_LIMIT:
            del self._challenges[next(iter(self._challenges))]
        challenge = secrets.token_bytes(33)  # a multiple of three needs no padding
        text = base64.urlsafe_b64encode(challenge).decode()
        self._challenges[text] = challenge, self._clock() + CHALLENGE_SECONDS
        return text

    async def add(self, device: str, proof: Proof, origin: str) -> None:
        passkey = await run_sync(_verify_new, proof, self._spend(proof), origin)
        added = self._state.execute(
            "INSERT OR IGNORE INTO passkeys (device, id, public_key, uses, origin) "
            "SELECT id, ?, ?, ?, ? FROM devices WHERE id = ?",
            (*passkey, device),
        )
        if not added.rowcount:
            raise Refusal("has_passkey", "This device has a passkey already. Remove that one first.")

    async def identify(self, proof: Proof) -> str:
        """The id of the device whose passkey made `proof`."""
        challenge = self._spend(proof)
        row = self._state.execute(
            "SELECT device, id, public_key, uses, origin FROM passkeys WHERE id = ?",
            (str(proof.credential.get("id")),),
        ).fetchone()
        if row:
            device, passkey = str(row[0]), Passkey(*row[1:])
            uses = await run_sync(_verify_known, proof, challenge, passkey, device)
            # No row is left if the device was revoked meanwhile.
            if self._state.execute("UPDATE passkeys SET uses = ? WHERE id = ?", (uses, passkey.id)).rowcount:
                return device
        raise Refusal(
            "unknown_passkey", "That passkey was removed, or its device revoked. Pair with a code instead."
        )

    def remove(self, device: str) -> None:
        self._state.execute("DELETE FROM passkeys WHERE device = ?", (device,))

    def _spend(self, proof: Proof) -> bytes:
        challenge, expires = self._challenges.pop(proof.challenge, (b"", 0))
        if expires <= self._clock():
            raise Refusal("bad_passkey", "That passkey request has expired or was used. Try again.")
        return challenge


# webauthn is slow to import and most servers never need it, so these two import it, in a worker thread.


def _verify_new(proof: Proof, challenge: bytes, origin: str) -> Passkey:
    from webauthn import verify_registration_response
    from webauthn.helpers import bytes_to_base64url

    with _refusing():
        verified = verify_registration_response(
            credential=proof.credential,
            expected_challenge=challenge,
            expected_origin=origin,
            expected_rp_id=urlsplit(origin).hostname or "",
            require_user_verification=True,
        )
    id = bytes_to_base64url(verified.credential_id)
    return Passkey(id, verified.credential_public_key, verified.sign_count, origin)


def _verify_known(proof: Proof, challenge: bytes, passkey: Passkey, device: str) -> int:
    from webauthn import verify_authentication_response
    from webauthn.helpers import parse_authentication_credential_json

    with _refusing():
        credential = parse_authentication_credential_json(proof.credential)
        # WebAuthn requires this check, and the library leaves it to us.
        if (handle := credential.response.user_handle) and handle != device.encode():
            raise Refusal("bad_passkey", "That passkey was made for another device.")
        return verify_authentication_response(
            credential=credential,
            expected_challenge=challenge,
            expected_origin=passkey.origin,
            expected_rp_id=urlsplit(passkey.origin).hostname or "",
            credential_public_key=passkey.public_key,
            credential_current_sign_count=passkey.uses,
            require_user_verification=True,
        ).new_sign_count


@contextmanager
def _refusing() -> Iterator[None]:
    from webauthn.helpers.exceptions import WebAuthnException

    try:
        yield
    except (WebAuthnException, ValueError, TypeError, LookupError):  # the last three for malformed parts
        raise Refusal("bad_passkey", "That passkey could not be verified. Try again.") from None
