"""The real transport with methods that misbehave on request. test_sockets.py runs it as its server."""

import asyncio
import sys
from contextlib import asynccontextmanager
from importlib.resources import files

import anyio

from farpane.config import Config
from farpane.feed import Feed
from farpane.locations import state_folder
from farpane.server.app import create_app
from farpane.server.calls import METHODS, Call, method
from farpane.server.listener import listen
from farpane.server.local import listen_locally
from farpane.server.running import run_app
from farpane.state import open_state
from farpane.wire.base import Done, Params, Wire
from farpane.wire.sessions import SessionRemoved


class Facts(Wire):
    watched: bool
    begun: int
    finished: int


class Services:
    def __init__(self, tasks):
        self.tasks = tasks
        self.feed, self.released = Feed(), asyncio.Event()
        self.begun = self.finished = 0


class PublishParams(Params):
    size: int


@asynccontextmanager
async def run_services(config, state, access):
    async with anyio.create_task_group() as tasks:
        yield Services(tasks)


@method("watch")
async def watch(call: Call, params: Params) -> Done:
    """Begins to watch only once released, and has news before it returns."""
    services = call.services
    services.begun += 1
    await services.released.wait()
    call.watcher.keep("feed", services.feed.listen(call.watcher.notify))
    services.feed.publish(SessionRemoved("early"))
    await asyncio.sleep(0.01)
    services.finished += 1
    return Done()


@method("release")
async def release(call: Call, params: Params) -> Done:
    call.services.released.set()
    return Done()


@method("publish")
async def publish(call: Call, params: PublishParams) -> Done:
    call.services.feed.publish(SessionRemoved("x" * params.size))
    return Done()


@method("fail")
async def fail(call: Call, params: Params) -> Done:
    async def broken():
        raise RuntimeError

    call.services.tasks.start_soon(broken)
    return Done()


@method("facts")
async def facts(call: Call, params: Params) -> Facts:
    return Facts(bool(call.services.feed), call.services.begun, call.services.finished)


if __name__ == "__main__":
    config = Config(allowed_hosts=("desk.example",))
    folder = state_folder()
    state, listener = open_state(folder), listen("127.0.0.1", int(sys.argv[-1]))
    banner = f"listening on loopback, port {listener.getsockname()[1]}."
    with listen_locally(folder) as local:
        app = create_app(config, state, folder, local, run_services, METHODS, files("farpane") / "static")
        run_app(app, listener, lambda: print(banner, flush=True))
