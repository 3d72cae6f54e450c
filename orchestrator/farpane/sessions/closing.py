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

_ROUNDS = 8
_EFFECT = 0.5
_SLOW_EXIT = 2.0
_EXIT_PATIENCE = 8.0


async def close_session(session: LiveSession, keyboard: Keyboard) -> None:
    lookout, ours = session.lookout, provenance(session) is not None
    await _press_quit(lookout, keyboard)
    with contextlib.suppress(psutil.Error):
        await _signal(lookout)
    if not await _exits(lookout, _EXIT_PATIENCE) and not ours:
        raise Refusal("still_running", f"{session.agent.label} was asked to end, but is still running.")
    if ours:
        try:
            await lookout.backend.close(lookout.pane)
        except BackendError as error:
            if lookout.process_state():
                raise lookout.refusal(error) from None
    lookout.end()


async def _signal(lookout: Lookout) -> None:
    process, suspended = lookout.witness.process, lookout.process_state() == psutil.STATUS_STOPPED
    process.terminate()
    if suspended:
        process.resume()
        # In the background it is stopped again when it comes to restore the terminal, and would never end.
        if not await _exits(lookout, _SLOW_EXIT) and lookout.process_state() == psutil.STATUS_STOPPED:
            process.kill()


async def _press_quit(lookout: Lookout, keyboard: Keyboard) -> None:
    pressed = None
    for _ in range(_ROUNDS):
        patience = _EFFECT
        with contextlib.suppress(Refusal, BackendError):  # the screen moved, or the agent has just gone
            look = await keyboard.look()
            if (key := lookout.agent.quit_key(look.reading)) is None or look.suspended:
                return
            if look.capture.hindrance == "scrollback":
                await lookout.backend.leave_scrollback(lookout.pane)
            elif key == pressed:  # it may be on its way out, and a second Ctrl+C would cut that short
                pressed, patience = None, _SLOW_EXIT
            else:
                await keyboard.write(Step((key,)), look)
                pressed = key
        if await _exits(lookout, patience):
            return


async def _exits(lookout: Lookout, seconds: float) -> bool:
    with anyio.move_on_after(seconds):
        while lookout.process_state():  # noqa: ASYNC110 (it is not our child, so there is nothing to wait on)
            await anyio.sleep(0.02)
        return True
    return False
