"""The way out to push services: the keys, the tokens, and what became of each push."""

import time
from collections.abc import Mapping

import anyio

from farpane.config import Config
from farpane.push import endpoints
from farpane.push.jobs import Answer, Generate, Keys, Post, Sign
from farpane.push.link import WorkerLink
from farpane.push.notices import Notice
from farpane.push.store import Store
from farpane.refusal import Refusal
from farpane.wire.push import PushOutcome, SubscribeParams

TOKEN_RENEWAL = 3600  # Apple asks for no more than one an hour


class Gateway:
    def __init__(self, store: Store, config: Config, environ: Mapping[str, str]) -> None:
        self.worker = WorkerLink()
        self._store, self._config = store, config
        port = environ.get("FARPANE_PUSH_LOOPBACK_PORT", "")
        self._loopback_port = int(port) if port.isdecimal() else None
        self._generating = anyio.Lock(fast_acquire=True)
        self._tokens: dict[Sign, tuple[str, float]] = {}

    async def keys(self) -> Keys:
        async with self._generating:
            if (keys := self._store.keys()) is None:
                self._store.set_keys(keys := await self.worker.do(Generate(), Keys))
            return keys

    def audience(self, endpoint: str) -> str:
        return endpoints.audience(endpoint, self._loopback_port)

    async def push(self, device: str, to: SubscribeParams, notice: Notice, badge: int) -> PushOutcome:
        try:
            headers = notice.headers | {"Authorization": await self._token(to)}
            post = Post(to, headers, notice.payload(to.origin, badge), self._loopback_port)
            answer = await self.worker.do(post, Answer)
        except Refusal as refusal:
            answer = Answer("unreachable" if refusal.reason == "push_failed" else "refused", refusal.message)
        outcome = PushOutcome(answer.state, answer.message, int(time.time() * 1000))
        if self._store.recipient(device).subscription == to:
            ended = {"subscription": None, "gone": to.endpoint} if outcome.state == "gone" else {}
            self._store.update(device, outcome=outcome, **ended)
        return outcome

    async def _token(self, to: SubscribeParams) -> str:
        contact = self._config.push_contact or endpoints.contact(self._config.public_url, to.origin)
        job = Sign((await self.keys()).private, self.audience(to.endpoint), contact)
        now = time.time()
        self._tokens = {each: token for each, token in self._tokens.items() if now - token[1] < TOKEN_RENEWAL}
        if job not in self._tokens:
            token = await self.worker.do(job, str)
            self._tokens.setdefault(job, (token, now))
        return self._tokens[job][0]
