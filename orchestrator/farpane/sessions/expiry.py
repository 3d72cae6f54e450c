"""Rejecting a permission that nobody answers, where the user has asked for that."""

import contextlib

import anyio

from farpane.refusal import Refusal
from farpane.sessions.bell import Bell
from farpane.sessions.provenance import provenance
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer


async def reject_unanswered(seconds: float, session: LiveSession, writer: Writer) -> None:
    """Only in a pane that Farpane started: any other may have someone in front of it."""
    if provenance(session) is None:
        return
    bell = Bell()
    session.stirs.listen(bell.ring)  # at least twice a second while a dialog is open
    while True:
        await bell.sleep()
        showing = session.verdict.showing
        if (
            showing
            and showing.dialog.kind == "permission"
            and anyio.current_time() - showing.since >= seconds
        ):
            refusals = [
                choice.option for choice in showing.dialog.choices if choice.option.effect == "reject"
            ]
            if refusals and session.lookout.latest and not session.lookout.latest.obstacle:
                with contextlib.suppress(Refusal):
                    await writer.answer(showing.id, refusals[0].id, None)
