"""The real Claude Code, logged in to a scripted API on loopback.

with Desk() as desk, Claude(desk) as claude:
    claude.api.script("make a file", [tool("Bash", command="touch a.txt")], [text("Made it.")])
    pane = claude.launch("shop")
    pane.send("make a file")
    pane.wait_status("waiting")
"""

import contextlib
import json
import shlex
from functools import partial
from pathlib import Path

import psutil

from integration.rig.desk import Pane
from integration.rig.messages_api import MessagesAPI
from integration.rig.waiting import wait

CLAUDE = Path(__file__).parents[1] / "agents/node_modules/.bin/claude"
API_KEY = "sk-ant-dummy-key-for-the-local-stand-in"
ONBOARDED = {
    "hasCompletedOnboarding": True,
    "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
}
COMPOSER = "❯\xa0"


class Claude:
    def __init__(self, desk, config_dir=None):
        self.desk = desk
        self.config_dir = config_dir or desk.home / ".claude"
        self.config_dir.mkdir(parents=True, exist_ok=True)
        self.config_file = self.config_dir / ".claude.json"
        self.config_file.write_text(json.dumps(ONBOARDED))
        self.settings_file = self.config_dir / "settings.json"
        self.settings_file.write_text("{}")
        self.api = MessagesAPI().start()
        self.env = {
            "CLAUDE_CONFIG_DIR": self.config_dir,
            "CLAUDE_CODE_TMPDIR": desk.env["TMPDIR"],
            "ANTHROPIC_API_KEY": API_KEY,
            "ANTHROPIC_BASE_URL": self.api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.api.stop()

    def trust(self, cwd):
        config = json.loads(self.config_file.read_text())
        config.setdefault("projects", {}).setdefault(str(cwd), {})["hasTrustDialogAccepted"] = True
        self.config_file.write_text(json.dumps(config))

    def launch(self, folder="shop", *args, mode="manual", via=(), trust=True, ready=True, env=None, **pane):
        """Type `claude` at a shell prompt, as a person does. `via` is a wrapper command to put before it."""
        cwd = self.desk.folder(folder)
        if trust:
            self.trust(cwd)
        shell = self.desk.open(cwd=cwd, env=self.env | (env or {}), **pane)
        words = [*via, CLAUDE, *(["--permission-mode", mode] if mode else []), *args]
        shell.type(shlex.join(map(str, words)) + "\n")
        opened = ClaudePane(self, shell, cwd)
        if ready:
            opened.wait_text(COMPOSER)
            opened.wait_status("idle")
        return opened


class ClaudePane(Pane):
    def __init__(self, claude, shell, cwd):
        super().__init__(shell.desk, shell.id, shell.pid)
        self.claude, self.cwd = claude, cwd

    def status_file(self):
        """Claude Code's own account of itself; {} when absent. It is rewritten in place, so this may wait."""
        for process in psutil.Process(self.pid).children(recursive=True):
            with contextlib.suppress(OSError):
                path = self.claude.config_dir / f"sessions/{process.pid}.json"
                return wait(partial(_whole_json, path), "a whole status file")
        return {}

    def wait_status(self, status):
        self.wait(lambda: self.status_file().get("status") == status, f"status {status}")

    def transcript(self):
        conversation = self.status_file().get("sessionId")
        return next(self.claude.config_dir.glob(f"projects/*/{conversation}.jsonl"), None)

    def records(self):
        return records_in(self.transcript())

    def prompts(self):
        return prompts_in(self.transcript())


def _whole_json(path):
    with contextlib.suppress(ValueError):
        return json.loads(path.read_text())


def records_in(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path else []


def prompts_in(path):
    """What the model was given as the user's own words."""
    said = []
    for record in records_in(path):
        attachment = record.get("attachment", {})
        if record.get("origin", {}).get("kind") == "human":
            said.append(record["message"]["content"])
        elif attachment.get("type") == "queued_command" and attachment.get("commandMode") == "prompt":
            said.append(attachment["prompt"])
    return said
