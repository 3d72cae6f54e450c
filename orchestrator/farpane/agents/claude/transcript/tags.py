"""What Claude Code writes in the user's name: commands, their output and notifications, in XML-like tags."""

import re

from farpane.agents.transcripts import Entry, Facts, Message, Notice

_PASTE_WRAPPER = re.compile(r'(?:\n\n)?<pasted_content id="\w+">\n|\n</pasted_content id="\w+">\n?')
_COMMAND_TAGS = ("<command-name>", "<command-message>")
_SET_MODEL = re.compile(r"Set model to (?:`|\x1b\[1m)([^`\x1b\n]{1,80})")
_SET_EFFORT = re.compile(r"Set effort level to (\w+)")


def unwrapped(text: str) -> str:
    """The user's words, without the wrapper that a long paste gets."""
    return _PASTE_WRAPPER.sub("", text) if "<pasted_content" in text else text


def inside(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0]


def command(text: str) -> Message | None:
    """The slash or shell command that `text` records."""
    if text.startswith("<bash-input>"):
        return Message("!" + inside(text, "bash-input"), "command")
    if text.startswith(_COMMAND_TAGS) and (name := inside(text, "command-name")):
        return Message(f"/{name.removeprefix('/')} {inside(text, 'command-args')}".rstrip(), "command")
    return None


def report(text: str) -> list[Entry] | None:
    """What `text` reports, or None when it is no report."""
    if text.startswith("<local-command-stdout>"):
        printed = inside(text, "local-command-stdout")
        return [*_printed(printed), *_settings(printed)]
    if text.startswith("<local-command-stderr>"):
        return [Notice(inside(text, "local-command-stderr"), "error")]
    if text.startswith(("<bash-stdout>", "<bash-stderr>")):
        printed = "\n".join(filter(None, [inside(text, "bash-stdout"), inside(text, "bash-stderr")]))
        return [Notice("", output=printed)] if printed.strip() else []
    if text.startswith("<task-notification>"):
        summary = inside(text.partition("<result>")[0], "summary") or "A background task ended"
        failed = "<status>failed</status>" in text
        return [Notice(summary, "warning" if failed else "info", detail=inside(text, "result"))]
    if text.startswith(("<local-command-caveat>", "<system-reminder>")) and text.rstrip().endswith(">"):
        return []
    return None


def _printed(text: str) -> list[Entry]:
    # After /compact it only points to a key; the summary has a notice of its own.
    if not text.strip() or "Compacted (ctrl+o" in text[:40]:
        return []
    return [Notice("", output=text) if "\n" in text.strip() else Notice(text.strip().replace("`", ""))]


def _settings(text: str) -> list[Entry]:
    if found := _SET_MODEL.match(text):
        return [Facts(model=found[1])]
    if found := _SET_EFFORT.match(text):
        return [Facts(effort=found[1])]
    return []
