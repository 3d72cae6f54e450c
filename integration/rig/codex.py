"""The real Codex, talking to a scripted API on loopback.

with Desk() as desk, Codex(desk) as codex:
    codex.api.script("make a file", [shell("touch a.txt")], [text("Made it.")])
    pane = codex.launch("shop")
    pane.send("make a file")
    pane.wait_text("Would you like to run")
"""

import contextlib
import json
import re
import shlex
import shutil
from pathlib import Path

import psutil

from integration.rig.desk import Pane
from integration.rig.responses_api import ResponsesAPI

CODEX = Path(__file__).parents[1] / "agents/node_modules/.bin/codex"
CONFIG = """\
model_provider = "standin"
check_for_update_on_startup = false
approval_policy = "on-request"
sandbox_mode = "read-only"

[analytics]
enabled = false

[feedback]
enabled = false

[features]
daemon_updates = false
plugins = false
apps = false

[model_providers.standin]
name = "Stand-in"
base_url = "{url}/v1"
env_key = "STANDIN_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


class Codex:
    def __init__(self, desk, home=None):
        self.desk = desk
        self.home = home or desk.home / ".codex"
        # The daemon's updater ignores config.toml.
        daemon = self.home / "app-server-daemon"
        daemon.mkdir(parents=True, exist_ok=True)
        (daemon / "settings.json").write_text(json.dumps({"updater": {"autoUpdateEnabled": False}}))
        self.api = ResponsesAPI().start()
        self.config_file = self.home / "config.toml"
        self.config_file.write_text(CONFIG.format(url=self.api.url))
        self.env = {
            "CODEX_HOME": self.home,
            "STANDIN_KEY": "dummy-key-for-the-local-stand-in",
            "PATH": f"{desk.env['PATH']}:{Path(shutil.which('node')).parent}",
        }

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        # Panes first: a Codex that is still running would start another daemon.
        self.desk.kill_tmux()
        self.kill_daemon()
        self.api.stop()

    def kill_daemon(self):
        """End the daemon of this CODEX_HOME, which outlives the panes, and whatever it started."""
        for file in self.home.glob("app-server-daemon/*.pid"):
            with contextlib.suppress(psutil.NoSuchProcess):
                daemon = psutil.Process(json.loads(file.read_text())["pid"])
                for process in [daemon, *daemon.children(recursive=True)]:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.kill()

    def trust(self, cwd):
        table = f"[projects.{json.dumps(str(cwd), ensure_ascii=False)}]"
        if table not in (config := self.config_file.read_text()):
            self.config_file.write_text(f'{config}\n{table}\ntrust_level = "trusted"\n')

    def launch(self, folder="shop", *args, via=(), trust=True, ready=True, env=None, **pane):
        """Type `codex` at a shell prompt, as a person does. `via` is a wrapper command to put before it."""
        cwd = self.desk.folder(folder)
        if trust:
            self.trust(cwd)
        shell = self.desk.open(cwd=cwd, env=self.env | (env or {}), **pane)
        shell.type(shlex.join(map(str, [*via, CODEX, *args])) + "\n")
        opened = CodexPane(shell, cwd)
        if ready:
            opened.wait_ready()
        return opened

    def rollouts(self):
        """Every rollout, oldest first."""
        return sorted(self.home.glob("sessions/*/*/*/rollout-*.jsonl"))

    def records(self):
        lines = [line for path in self.rollouts() for line in path.read_bytes().split(b"\n")[:-1]]
        return sorted(map(json.loads, lines), key=lambda record: record["timestamp"])

    def prompts(self):
        """What the model was given as the user's own words, in every thread, in order."""
        events = [r["payload"] for r in self.records() if r["payload"].get("type") == "item_completed"]
        said = [event["item"]["content"] for event in events if event["item"]["type"] == "UserMessage"]
        return ["".join(part.get("text", "") for part in content) for content in said]


class CodexPane(Pane):
    def __init__(self, shell, cwd):
        super().__init__(shell.desk, shell.id, shell.pid)
        self.cwd = cwd

    def title(self):
        return self.format("#{pane_title}")

    def wait_ready(self):
        """The composer is drawn before the thread is open; the model is named below it after."""
        self.wait(lambda: re.search(r"─\n  GPT-", self.screen()), "the composer")
