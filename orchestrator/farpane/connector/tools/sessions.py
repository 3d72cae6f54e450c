"""The tools that look at a project's agent sessions. They call only methods that read."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from farpane.client import Client, connect
from farpane.connector.tools.reading import MAX_CHARACTERS
from farpane.connector.tools.workspace import Workspace
from farpane.refusal import Refusal
from farpane.render.text import one_line
from farpane.render.transcription import as_text

PATIENCE = 20  # seconds
MAX_PAGES = 20


def list_sessions(workspace: Workspace) -> str:
    """List the coding agents that are running in the project. No tool can answer or message one."""
    with _connect() as client:
        lines = [
            f"{each['id']}: {each['agent_label']}, {each['status']}, in {each['cwd']}: "
            + one_line(each["title"])
            for each in _sessions(client, workspace)
        ]
    return "\n".join(lines) or "No agent is running in this project."


def read_replies(workspace: Workspace, session: str, count: Annotated[int, Field(ge=1, le=20)] = 3) -> str:
    """Read an agent's latest replies, oldest first. `session` is an id from list_sessions."""
    with _connect() as client:
        found = next((each for each in _sessions(client, workspace) if each["id"] == session), None)
        if not found:
            raise Refusal("no_session", f"There is no session {session} in this project. Use list_sessions.")
        if not found["conversation"]:
            raise Refusal("no_conversation", found["note"] or "It has no conversation yet.")
        replies: list[str] = []
        before = None
        for _ in range(MAX_PAGES):
            page = client.call("conversation.page", conversation=found["conversation"], before=before)
            replies[:0] = (as_text(item["html"]) for item in page["items"] if item["kind"] == "assistant")
            if len(replies) >= count or not (before := page["before"]):
                break
    text = "\n\n---\n\n".join(replies[-count:]) or "It has no recent reply."
    return text if len(text) <= MAX_CHARACTERS else f"[The start is cut.]\n{text[-MAX_CHARACTERS:]}"


def _connect() -> Client:
    client = connect()
    client.socket.settimeout(PATIENCE)
    return client


def _sessions(client: Client, workspace: Workspace) -> list[dict[str, Any]]:
    return [
        session
        for session in client.call("sessions.list")["sessions"]
        if session["cwd"]
        and not session["host"]
        and Path(os.path.realpath(session["cwd"])).is_relative_to(workspace.root)
    ]
