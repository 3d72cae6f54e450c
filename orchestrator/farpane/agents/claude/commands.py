"""Claude Code's commands, skills and subagents: its own, the user's, the project's and its plugins'."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from farpane.agents.catalogue import (
    Catalogue,
    built_in,
    first_of_each,
    markdown_files,
    project_folders,
    quoted,
    read_definition,
    skill_files,
)
from farpane.agents.lenient import given, listed, member, parsed, string
from farpane.wire.composing import Completion, CompletionKind

# Those of 2.1.358 that are of use away from the desk. Any other can still be typed.
_BUILT_IN = {
    "compact [what to keep]": "Summarise the conversation to free context",
    "clear": "Begin a new conversation",
    "model [name]": "Choose the model",
    "effort [level]": "Choose how hard it thinks",
    "plan": "Plan before changing anything",
    "rewind": "Go back to an earlier message",
    "resume": "Go on with another conversation",
    "rename [name]": "Name this conversation",
    "recap": "Sum up where things stand",
    "btw <question>": "Ask something on the side",
    "context": "See what takes up the context",
    "usage": "See cost and limits",
    "status": "See the version, account and model",
    "code-review": "Look for bugs in the changes",
    "security-review": "Look for security problems in the changes",
    "simplify": "Tidy the changed code",
    "verify": "Check that the change works",
    "goal <condition>": "Keep working until something is true",
    "loop [interval] <message>": "Repeat a message",
    "branch": "Continue in a copy of this conversation",
    "init": "Write a CLAUDE.md for this project",
    "add-dir <path>": "Let it work in another folder too",
    "tasks": "See background work",
    "permissions": "Edit what it may do unasked",
    "mcp": "See MCP servers",
    "skills": "See skills",
    "plugin": "Install or remove plugins",
    "config": "Change settings",
    "export": "Save the conversation",
    "help": "See every command",
}
_SETTINGS = ("settings.json", "settings.local.json")  # the later wins
_SUBAGENTS = {
    "general-purpose": "Carries out a task of several steps",
    "Explore": "Searches the code without changing it",
    "Plan": "Works out how to make a change",
}


class _Source(NamedTuple):
    """A folder that can hold commands/, skills/ and agents/."""

    name: str
    folder: Path
    prefix: str = ""
    manifest: object = None  # a plugin's, which can name further places

    def places(self, kind: str) -> list[Path]:
        named = member(self.manifest, kind)
        return [self.folder / string(each) for each in (kind, named, *listed(named)) if string(each)]


class ClaudeCatalogue(Catalogue):
    def commands(self, home: Path, cwd: Path) -> list[Completion]:
        installed = [command for source in _sources(home, cwd) for command in _commands(source)]
        return first_of_each([*installed, *built_in(_BUILT_IN)])

    def subagents(self, home: Path, cwd: Path) -> list[Completion]:
        installed = [subagent for source in _sources(home, cwd) for subagent in _subagents(source)]
        return first_of_each([*installed, *(_subagent(*each) for each in _SUBAGENTS.items())])

    def mention(self, path: str) -> str:
        return "@" + quoted(path)


def _sources(home: Path, cwd: Path) -> list[_Source]:
    folders = project_folders(cwd)
    projects = [folder / ".claude" for folder in folders if folder / ".claude" != home]
    own = [*(_Source("project", folder) for folder in projects), _Source("user", home)]
    return [*own, *_plugins(home, folders)]


def _plugins(home: Path, project: list[Path]) -> Iterator[_Source]:
    local = (folder / ".claude" / name for folder in reversed(project) for name in _SETTINGS)
    enabled: dict[str, object] = {}
    for settings in (home / "settings.json", *local):
        enabled |= given(member(_json(settings), "enabledPlugins"), dict) or {}
    installed = member(_json(home / "plugins/installed_plugins.json"), "plugins")
    for key in (key for key, is_on in enabled.items() if is_on):
        # The file's first version has one installation of each plugin, and later ones a list.
        for installation in listed(member(installed, key)) or [member(installed, key)]:
            only_for, path = (string(member(installation, each)) for each in ("projectPath", "installPath"))
            if path and (not only_for or Path(only_for) in project):
                manifest = _json(Path(path, ".claude-plugin/plugin.json"))
                name = string(member(manifest, "name")) or key.partition("@")[0]
                yield _Source(name, Path(path), f"{name}:", manifest)


def _commands(source: _Source) -> Iterator[Completion]:
    for place in source.places("skills"):
        for file in skill_files(place, depth=1):
            yield from _command(source, "skill", file, file.parent.name)
    for place in source.places("commands"):
        for file in _definitions(place):
            parts = file.relative_to(place).with_suffix("").parts if file != place else [file.stem]
            yield from _command(source, "command", file, ":".join(parts).removesuffix(":SKILL"))


def _command(source: _Source, kind: CompletionKind, file: Path, name: str) -> Iterator[Completion]:
    fields = read_definition(file)
    name = source.prefix + ((kind == "skill" and fields.get("name")) or name)
    if fields.get("user-invocable", "").lower() != "false":
        hint = fields.get("argument-hint", "")
        yield Completion(name, f"/{name}", kind, fields["description"], hint, source.name)


def _subagents(source: _Source) -> Iterator[Completion]:
    for place in source.places("agents"):
        for fields in map(read_definition, _definitions(place)):
            if name := fields.get("name"):
                yield _subagent(source.prefix + name, fields["description"], source.name)


def _subagent(name: str, description: str, source: str = "") -> Completion:
    return Completion(name, f'@"{name} (agent)"', "agent", description, source=source)


def _definitions(place: Path) -> list[Path]:
    return [place] if place.suffix == ".md" else list(markdown_files(place))


def _json(file: Path) -> object:
    try:
        return parsed(file.read_bytes())
    except OSError:
        return None
