"""The demo agent in a pane, with the same handle as the real Claude Code.

pane = DemoAgent(desk).launch("--input-delay", 300)
"""

import shlex
import sys

from integration.rig.claude import COMPOSER, ClaudePane


class DemoAgent:
    def __init__(self, desk):
        self.desk = desk
        self.config_dir = desk.home / ".claude"

    def launch(self, *flags, folder="shop", ready=True, **pane):
        """Type its command at a shell prompt. `python -m farpane.demo.agent --help` lists the flags."""
        cwd = self.desk.folder(folder)
        shell = self.desk.open(cwd=cwd, env={"CLAUDE_CONFIG_DIR": self.config_dir}, **pane)
        shell.type(shlex.join([sys.executable, "-m", "farpane.demo.agent", *map(str, flags)]) + "\n")
        opened = ClaudePane(self, shell, cwd)
        if ready:
            opened.wait_text(COMPOSER)
            opened.wait(opened.status_file, "its status file")
        return opened
