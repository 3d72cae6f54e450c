"""The two real agents behind one face, with the ground truth of what reached them."""

import contextlib

from integration.rig import messages_api, responses_api
from integration.rig.claude import Claude, prompts_in
from integration.rig.codex import Codex


class Witnessed:
    """`heard` has the user's words in each request to the model, which no damage to a transcript alters."""

    def __init__(self, rig):
        self.rig, self.heard = rig, []
        self.rig.trust(rig.desk.folder("shop"))
        scripted = rig.api.step_for

        def step_for(body, *kind):
            self.heard.append(self.said_in(body, *kind))
            return scripted(body, *kind)

        rig.api.step_for = step_for

    def launch(self):
        """All in one folder, where the newest transcript is often another session's."""
        return self.rig.launch("shop", trust=False)

    def script(self, words, command):
        self.rig.api.script(words, [self.call(command)])


class WitnessedClaude(Witnessed):
    rig_class = Claude
    reopens_its_transcript = True

    def call(self, command):
        return messages_api.tool("Bash", command=command)

    def said_in(self, body, kind):
        messages = body["messages"] if kind == "main" else []
        return "\n".join(messages_api.message_text(each) for each in messages if each["role"] == "user")

    def transcripts(self):
        return list(self.rig.config_dir.glob("projects/*/*.jsonl"))

    def recorded(self):
        prompts = []
        for path in self.transcripts():
            with contextlib.suppress(FileNotFoundError):
                prompts += prompts_in(path)
        return "\n".join(prompts)

    def settings(self):
        return self.rig.settings_file.read_text()


class WitnessedCodex(Witnessed):
    rig_class = Codex
    reopens_its_transcript = False

    def call(self, command):
        return responses_api.shell(command)

    def said_in(self, body):
        for_a_title = "format" in (body.get("text") or {})
        return "" if for_a_title else "\n".join(map(responses_api.prompt_in, body["input"]))

    def transcripts(self):
        return self.rig.rollouts()

    def recorded(self):
        return "\n".join(self.rig.prompts())

    def settings(self):
        """Codex adds notes of its own, under `[tui]`."""
        return self.rig.config_file.read_text().partition("[tui")[0].strip()
