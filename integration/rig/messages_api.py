"""A scripted stand-in for the Anthropic Messages API (SSE).

api = MessagesAPI().start()
api.script("run the tests", [tool("Bash", command="npm test")], [text("All green.")])
"""

import json
import uuid

from integration.rig.scripted_api import Error, Handler, ScriptedAPI, deltas, gate, paced, pause, text

__all__ = ["Error", "MessagesAPI", "gate", "pause", "text", "thinking", "tool"]


def thinking(body: str, delay: float = 0, hold: float = 0) -> dict:
    return text(body, delay, hold) | {"type": "thinking"}


def tool(name: str, /, **arguments) -> dict:
    return {"type": "tool_use", "name": name, "input": arguments}


def message_text(message: dict) -> str:
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(b["text"] for b in content if b.get("type") == "text")


def prompt_in(message: dict) -> str:
    """The newest words a person typed in a user message, or "" if it only carries tool results."""
    content = message["content"]
    texts = [content] if isinstance(content, str) else [b.get("text", "") for b in content]
    harness = ("<system-reminder>", "[Request interrupted", "[Image: source", "Tool loaded.")
    return next((t for t in reversed(texts) if t.strip() and not t.startswith(harness)), "")


def classify(body: dict) -> str:
    """Tell a main turn from the side requests Claude Code makes."""
    users = [m for m in body.get("messages", []) if m["role"] == "user"]
    last = message_text(users[-1]) if users else ""
    if not body.get("tools"):
        return "title" if '"title"' in json.dumps(body.get("output_config", {})) else "side"
    if "[SUGGESTION MODE" in last:
        return "suggestion"
    if "Respond with TEXT ONLY" in last:
        return "compact"
    if "stepped away" in last:
        return "recap"
    return "main"


class MessagesAPI(ScriptedAPI):
    def __init__(self, port: int = 0):
        super().__init__(_Handler, port)
        self.side = {
            "title": '{"title": "Shop checkout work"}',
            "suggestion": "",
            "compact": "<summary>We worked on the shop.</summary>",
            "recap": "We were fixing the checkout total. Next: run the tests.",
            "side": "OK",
        }

    def step_for(self, body: dict, kind: str):
        if kind != "main":
            return [text(self.side[kind])]
        played = 0
        for message in reversed(body["messages"]):
            if message["role"] == "assistant":
                played += 1
            elif message["role"] == "user" and (prompt := prompt_in(message)):
                return self.step(prompt, played)
        return [text("Done.")]


class _Handler(Handler):
    def answer(self, path, body):
        if path == "/v1/messages/count_tokens":
            self.send_json(200, {"input_tokens": 1000})
        elif path != "/v1/messages":
            self.send_json(404, {})
        elif isinstance(step := self.server.api.step_for(body, classify(body)), Error):
            self.refuse(step)
        else:
            self._play(body, step)

    def _play(self, body, step):
        usage = {
            "input_tokens": 1200,
            "cache_creation_input_tokens": 300,
            "cache_read_input_tokens": 18000,
            "output_tokens": 1,
        }
        message = {
            "id": "msg_" + uuid.uuid4().hex[:24],
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
            "stop_reason": None,
            "stop_sequence": None,
            "usage": usage,
        }
        if not body.get("stream"):
            content = [{"type": "text", "text": b["text"]} for b in step if b["type"] == "text"]
            self.send_json(200, {**message, "content": content, "stop_reason": "end_turn"})
            return
        self.open_stream()
        self.event("message_start", message=message)
        for index, block in enumerate(paced(step)):
            self._block(index, block)
        stop = "tool_use" if any(b["type"] == "tool_use" for b in step) else "end_turn"
        self.event(
            "message_delta", delta={"stop_reason": stop, "stop_sequence": None}, usage={"output_tokens": 42}
        )
        self.event("message_stop")

    def _block(self, index, block):
        kind = block["type"]

        def delta(**fields):
            self.event("content_block_delta", index=index, delta=fields)

        if kind == "tool_use":
            start = {"type": kind, "id": "toolu_" + uuid.uuid4().hex[:24], "name": block["name"], "input": {}}
            self.event("content_block_start", index=index, content_block=start)
            delta(type="input_json_delta", partial_json=json.dumps(block["input"]))
        else:
            self.event("content_block_start", index=index, content_block={"type": kind, kind: ""})
            for word in deltas(block):
                delta(type=f"{kind}_delta", **{kind: word})
            if kind == "thinking":
                delta(type="signature_delta", signature="c2lnbmF0dXJl")
        self.event("content_block_stop", index=index)
