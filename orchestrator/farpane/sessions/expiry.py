"""Rejecting a permission that nobody answers, where the user has asked for that."""

import contextlib
from collections.abc import Callable
from functools import partial

import anyio

from farpane.access.devices import FARPANE
from farpane.access.trail import Act, recorded
from farpane.bell import Bell
from farpane.refusal import Refusal
from farpane.sessions.provenance import provenance
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer
from farpane.wire.access import AuditEntry


async def reject_unanswered(
    seconds: float, record: Callable[[AuditEntry], None], session: LiveSession, writer: Writer
) -> None:
    """Only in a pane that Farpane started: any other may have someone in front of it."""
    if provenance(session) is None:
        return
    outcomes: set[tuple[str, str]] = set()

    def record_once(dialog: str, entry: AuditEntry) -> None:
        """A refused rejection is tried again at every look."""
        if (dialog, entry.outcome) not in outcomes:
            outcomes.add((dialog, entry.outcome))
            record(entry)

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
                project = session.described.project if session.described else None
                act = Act(FARPANE, "dialog.expire", session.id, project)
                with contextlib.suppress(Refusal), recorded(act, partial(record_once, showing.id)):
                    await writer.answer(showing.id, refusals[0].id, None)
