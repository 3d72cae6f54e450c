"""The seam between the conversations that an agent keeps and Farpane's history of them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct


class Labels(Struct, frozen=True):
    """What a stretch of a transcript calls its conversation. None where it does not say."""

    name: str | None = None  # the user's; empty once they have removed it
    recap: str | None = None
    title: str | None = None  # the model's

    def then(self, later: "Labels") -> "Labels":
        name = self.name if later.name is None else later.name
        return Labels(name, later.recap or self.recap, later.title or self.title)


class Origin(Struct, frozen=True):
    cwd: str
    aside: bool = False  # it is a subagent's
    continues: bool = False  # its first records are in another file


class History(Protocol):
    """`home` is the agent's config folder. Nothing here raises for a file that is missing or odd."""

    home_variable: str  # names `home` in the agent's environment
    label_marks: Sequence[bytes]  # each line that has labels holds one of these

    def folders(self, home: Path) -> Sequence[str]:
        """The folders that hold transcripts."""

    def conversation_in(self, file_name: str) -> str | None: ...

    def origin(self, path: Path, head: bytes, tail: bytes) -> Origin:
        """`head` and `tail` are the two ends of the file, cut anywhere."""

    def labels(self, line: bytes) -> Labels: ...

    def names(self, home: Path) -> Mapping[str, str]:
        """The names that are kept outside the transcripts, by conversation."""

    def live(self, home: Path) -> set[str]:
        """The conversations that some process may write to now."""

    def resume_arguments(self, conversation: str) -> Sequence[str]: ...


def subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_dir()]
    except OSError:
        return []
