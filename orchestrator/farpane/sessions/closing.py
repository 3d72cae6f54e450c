"""Ending an agent so that it saves its transcript and gives the terminal back as it found it."""

import contextlib

import anyio
import psutil

from farpane.agents.plans import Step
from farpane.refusal import Refusal
from farpane.sessions.keyboard import Keyboard
from farpane.sessions.lookout import Lookout
from farpane.sessions.provenance import provenance
from farpane.sessions.session import LiveSession
from farpane_backends.protocol import BackendError

_PRESSES = 8
_PRESS_PATIENCE = 0.5
_EXIT_PATIENCE = 8.0


async def close_session(session: LiveSession, keyboard: Keyboard) -> None:
    lookout, ours = session.lookout, provenance(session) is not None
    await _press_quit(lookout, keyboard)
    with contextlib.suppress(psutil.Error):
        lookout.witness.process.terminate()
        lookout.witness.process.resume()  # a suspended process takes no signal
    if not await _exits(lookout, _EXIT_PATIENCE) and not ours:
        raise Refusal("still_running", f"{session.agent.label} was asked to end, but is still running.")
    if ours:
        try:
            await lookout.backend.close(lookout.pane)
        except BackendError as error:
            if lookout.process_state():
                raise lookout.refusal(error) from None
    lookout.end()


async def _press_quit(lookout: Lookout, keyboard: Keyboard) -> None:
    for _ in range(_PRESSES):
        with contextlib.suppress(Refusal, BackendError):  # the screen moved, or the agent has just gone
            look = await keyboard.look()
            if (key := lookout.agent.quit_key(look.reading)) is None or look.suspended:
                return
            if look.capture.hindrance == "scrollback":
                await lookout.backend.leave_scrollback(lookout.pane)
                continue
            await keyboard.write(Step((key,)), look)
        if await _exits(lookout, _PRESS_PATIENCE):
            return


async def _exits(lookout: Lookout, seconds: float) -> bool:
    with anyio.move_on_after(seconds):
        while lookout.process_state():  # noqa: ASYNC110 (it is not our child, so there is nothing to wait on)
            await anyio.sleep(0.02)
        return True
    return False
