"""A scripted stand-in for the OpenAI Responses API (SSE).

api = ResponsesAPI().start()
api.script("run the tests", [shell("npm test")], [text("All green.")])
"""

import itertools
import json
import uuid

from integration.rig.scripted_api import Error, Handler, ScriptedAPI, deltas, gate, paced, pause, text

__all__ = [
    "Error",
    "ResponsesAPI",
    "call",
    "gate",
    "javascript",
    "patch",
    "pause",
    "plan",
    "question",
    "reasoning",
    "shell",
    "text",
]

INJECTED = ("<environment_context", "<turn_aborted", "<user_shell_command", "<skill>", "# AGENTS.md")
USAGE = {
    "input_tokens": 12000,
    "input_tokens_details": {"cached_tokens": 8000},
    "output_tokens": 120,
    "output_tokens_details": {"reasoning_tokens": 40},
    "total_tokens": 12120,
}


def reasoning(body: str, delay: float = 0, hold: float = 0) -> dict:
    return text(body, delay, hold) | {"type": "reasoning"}


def plan(body: str) -> dict:
    """A proposed plan. Codex asks for its approval only in Plan mode."""
    return text(f"<proposed_plan>\n{body}\n</proposed_plan>")


def shell(command: str, why: str | None = "May I run this?", **arguments) -> dict:
    """A command that asks for approval. With `why=None` it runs unasked, in the read-only sandbox."""
    asking = {"sandbox_permissions": "require_escalated", "justification": why} if why else {}
    return {"type": "tool", "name": "exec_command", "input": {"cmd": command, **asking, **arguments}}


def patch(body: str) -> dict:
    """A patch that asks for approval. `body` is like "*** Add File: a.txt\\n+hello"."""
    return {"type": "tool", "name": "apply_patch", "input": f"*** Begin Patch\n{body}\n*** End Patch"}


def question(asked: str, *labels: str, header: str = "Choice", more=()) -> dict:
    """A blocking question, which needs Plan mode. `more` holds further `question(...)` blocks."""
    options = [{"label": label, "description": f"Go with {label}."} for label in labels]
    first = {"id": f"q_{uuid.uuid4().hex[:6]}", "header": header, "question": asked, "options": options}
    return call("request_user_input", questions=[first, *(q for b in more for q in b["input"]["questions"])])


def call(name: str, /, **arguments) -> dict:
    """A function that every model calls directly."""
    return {"type": "call", "name": name, "input": arguments}


def javascript(source: str) -> dict:
    """The wrapper through which newer models call tools."""
    return {"type": "call", "name": "exec", "input": source}


def prompt_in(item: dict) -> str:
    """The words a person typed, or "" if the item is anything else."""
    texts = [part.get("text", "") for part in item["content"]] if item.get("role") == "user" else []
    return "".join(t for t in texts if not t.startswith(INJECTED))


class ResponsesAPI(ScriptedAPI):
    def __init__(self, port: int = 0):
        super().__init__(_Handler, port)
        self.title = "Shop checkout work"
        self.titles: dict[str, str] = {}
        """Thread titles by a trigger in the first prompt; `title` is for the rest."""

    def step_for(self, body: dict):
        items = body["input"]
        newest = max((i for i, item in enumerate(items) if prompt_in(item)), default=None)
        prompt = "" if newest is None else prompt_in(items[newest])
        if "format" in (body.get("text") or {}):
            title = next((title for trigger, title in self.titles.items() if trigger in prompt), self.title)
            return [text(json.dumps({"title": title}))]
        # Every response but a turn's last is followed by one run of tool results.
        results = (item.get("type", "").endswith("_output") for item in items[newest:])
        return self.step(prompt, sum(is_result for is_result, _ in itertools.groupby(results)))


class _Handler(Handler):
    def answer(self, path, body):
        if path != "/v1/responses":
            self.send_json(404, {})
        elif isinstance(step := self.server.api.step_for(body), Error):
            self.refuse(step)
        else:
            self._play(step, direct=bool(body.get("tools")))

    def _play(self, step, direct):
        response = {"id": _id("resp")}
        phase = "commentary" if any(b["type"] in ("tool", "call") for b in step) else "final_answer"
        self.open_stream()
        self.event("response.created", response=response)
        for block in paced(step):
            if block["type"] == "text":
                item = self._say(block, phase)
            elif block["type"] == "reasoning":
                item = self._reason(block)
            elif block["type"] == "tool" and not direct:
                item = _call(javascript(f"text(await tools.{block['name']}({json.dumps(block['input'])}));"))
            else:
                item = _call(block)
            self.event("response.output_item.done", item=item)
        self.event("response.completed", response=response | {"usage": USAGE})

    def _say(self, block, phase):
        item = {"type": "message", "role": "assistant", "id": _id("msg"), "content": [], "phase": phase}
        self.event("response.output_item.added", item=item)
        for delta in deltas(block):
            self.event("response.output_text.delta", item_id=item["id"], delta=delta)
        return item | {"content": [{"type": "output_text", "text": block["text"]}]}

    def _reason(self, block):
        item = {"type": "reasoning", "id": _id("rs"), "summary": []}
        part = {"item_id": item["id"], "summary_index": 0}
        self.event("response.output_item.added", item=item)
        self.event("response.reasoning_summary_part.added", **part)
        for delta in deltas(block):
            self.event("response.reasoning_summary_text.delta", **part, delta=delta)
        summary = [{"type": "summary_text", "text": block["text"]}]
        return item | {"summary": summary, "encrypted_content": "opaque"}


def _call(block):
    named = {"call_id": _id("call")} | {key: block[key] for key in ("name", "namespace") if key in block}
    if isinstance(block["input"], str):
        return {"type": "custom_tool_call", "id": _id("ctc"), **named, "input": block["input"]}
    return {"type": "function_call", "id": _id("fc"), **named, "arguments": json.dumps(block["input"])}


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"
