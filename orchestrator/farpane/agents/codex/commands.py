"""Codex's commands and skills. A skill is asked for as `$name`, anywhere in a message."""

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from farpane.agents.catalogue import (
    Catalogue,
    built_in,
    first_of_each,
    project_folders,
    read_definition,
    skill_files,
)
from farpane.agents.lenient import given, listed, member, string
from farpane.wire.composing import Completion

# Those of 0.177.4 that are of use away from the desk. Any other can still be typed.
_BUILT_IN = {
    "compact": "Summarise the conversation to free context",
    "new": "Begin a new conversation",
    "model": "Choose the model and its effort",
    "plan": "Plan before changing anything",
    "review": "Look for problems in the changes",
    "diff": "See the changes",
    "resume": "Go on with another conversation",
    "fork": "Continue in a copy of this conversation",
    "rename [name]": "Name this conversation",
    "recap": "Sum up where things stand",
    "side": "Ask something on the side",
    "goal <goal>": "Keep working towards something",
    "status": "See settings and token use",
    "init": "Write an AGENTS.md for this project",
    "permissions": "Choose what it may do unasked",
    "ps": "See commands running in the background",
    "stop": "End commands running in the background",
    "subagents": "Look at a subagent",
    "presets": "Run a saved message",
    "mcp": "See MCP tools",
    "skills": "See skills",
    "config": "Change settings",
    "export": "Save the conversation",
}


class CodexCatalogue(Catalogue):
    def commands(self, home: Path, cwd: Path) -> list[Completion]:
        return first_of_each([*_skills(home, cwd), *built_in(_BUILT_IN)])


def _skills(home: Path, cwd: Path) -> Iterator[Completion]:
    config = _config(home)
    rules = [rule for rule in listed(member(config, "skills", "config")) if member(rule, "enabled") is False]
    disabled = {string(member(rule, key)) for rule in rules for key in ("name", "path")}
    for source, prefix, folder in _sources(home, cwd, config):
        for file in skill_files(folder):
            fields = read_definition(file)
            name = prefix + (fields.get("name") or file.parent.name)
            if disabled.isdisjoint({name, str(file), os.path.realpath(file)}):
                yield Completion(name, f"${name}", "skill", fields["description"], source=source)


def _sources(home: Path, cwd: Path, config: object) -> Iterator[tuple[str, str, Path]]:
    for folder in project_folders(cwd):
        yield from (("project", "", folder / name / "skills") for name in (".agents", ".codex"))
    yield from (("user", "", folder / "skills") for folder in (home, Path.home() / ".agents"))
    plugins: dict[str, object] = given(member(config, "plugins"), dict) or {}
    for key, plugin in plugins.items():
        name, _, marketplace = key.partition("@")
        versions = sorted(
            (home / "plugins/cache" / marketplace / name).glob("*/skills"), key=os.path.getmtime
        )
        if versions and member(plugin, "enabled") is not False:
            yield name, f"{name}:", versions[-1]
    yield "", "", home / "skills/.system"


def _config(home: Path) -> object:
    try:
        return tomllib.loads((home / "config.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
