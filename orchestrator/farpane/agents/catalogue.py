"""What an agent can be asked for by name, and the Markdown files in which both agents define such things."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from farpane.wire.composing import Completion

MAX_DEPTH = 4
MAX_DESCRIPTION = 200
HEAD = 16_000  # characters of a definition that are read

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(?:[>|][+-]?[ \t]*$)?(.*(?:\n(?:[ \t].*)?$)*)", re.MULTILINE)


class Catalogue:
    """As it stands, that of an agent that Farpane cannot read. `home` is its config folder. May block."""

    def commands(self, home: Path, cwd: Path) -> list[Completion]:
        return []

    def subagents(self, home: Path, cwd: Path) -> list[Completion]:
        return []

    def mention(self, path: str) -> str:
        """How a message refers to a file in the project."""
        return quoted(path)


def quoted(path: str) -> str:
    return f'"{path}"' if " " in path else path


def built_in(descriptions: Mapping[str, str]) -> list[Completion]:
    """A key is a command's name, and then the arguments that it takes."""
    usages = ((*usage.partition(" "), description) for usage, description in descriptions.items())
    return [
        Completion(name, f"/{name}", "builtin", description, hint) for name, _, hint, description in usages
    ]


def first_of_each(completions: Iterable[Completion]) -> list[Completion]:
    unique: dict[str, Completion] = {}
    for completion in completions:
        unique.setdefault(completion.insert, completion)
    return list(unique.values())


def project_folders(cwd: Path) -> list[Path]:
    """From `cwd` up to the top of its repository. Outside one, only `cwd`."""
    folders = [cwd, *cwd.parents]
    top = next((index for index, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    return folders[: top + 1]


def markdown_files(folder: Path, depth: int = MAX_DEPTH) -> Iterator[Path]:
    """Symlinks are followed, since that is how people share these files between agents."""
    try:
        with os.scandir(folder) as scan:
            entries = sorted((entry.name, entry.is_dir(), entry.is_file()) for entry in scan)
    except OSError:
        return
    if ("SKILL.md", False, True) in entries:  # the rest of a skill's folder is its own material
        yield folder / "SKILL.md"
        return
    for name, is_folder, is_file in entries:
        if is_folder and depth and not name.startswith("."):
            yield from markdown_files(folder / name, depth - 1)
        elif is_file and name.lower().endswith(".md"):
            yield folder / name


def skill_files(folder: Path, depth: int = MAX_DEPTH) -> Iterator[Path]:
    return (file for file in markdown_files(folder, depth) if file.name == "SKILL.md")


def read_definition(file: Path) -> dict[str, str]:
    """Its front matter, as flat text. Without a description there, its first line is one.

    Not a YAML parser: the agents accept descriptions with colons and quotes that one would refuse.
    """
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            text = opened.read(HEAD)
    except OSError:
        text = ""
    front = _FRONT_MATTER.match(text)
    fields = {key.lower(): _flat(value) for key, value in _FIELD.findall(front[1] if front else "")}
    first_line = text[front.end() if front else 0 :].lstrip("# \n").partition("\n")[0]
    return fields | {"description": (fields.get("description") or first_line)[:MAX_DESCRIPTION]}


def _flat(value: str) -> str:
    text = " ".join(value.split())
    return text[1:-1] if text[:1] in "'\"" and text[1:].endswith(text[:1]) else text
