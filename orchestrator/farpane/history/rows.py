"""The rows of a list of conversations. Each is made when it is first wanted, and kept until it changes."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from farpane.agents.history import Labels
from farpane.history.catalog import Entry
from farpane.history.words import folded
from farpane.roots import project_name
from farpane.wire.history import Conversation, ListParams

Selection = tuple[list[Conversation], int]  # the rows asked for, and their number before the limit


class Sources(NamedTuple):
    entries: Mapping[str, Entry]  # newest first
    names: Sequence[Mapping[str, str]]  # the first that has one counts
    labels: Mapping[str, Labels]


class _Made(Struct, frozen=True, gc=False):
    of: tuple[Entry, str | None, Labels | None]
    row: Conversation
    folded_title: str


class Rows:
    """Use it in one thread at a time."""

    def __init__(self) -> None:
        self._made: dict[str, _Made] = {}
        self._whole: tuple[Sources, list[Conversation]] | None = None  # the last list of them all

    def select(self, sources: Sources, params: ListParams, matches: Container[str]) -> Selection:
        """`matches` have the query in a message."""
        if params != ListParams():
            return self._select(sources, params, matches)
        # Copied, since the names and labels are changed in place.
        now = Sources(sources.entries, [dict(names) for names in sources.names], dict(sources.labels))
        if not (self._whole and self._whole[0].entries is now.entries and self._whole[0] == now):
            self._whole = now, self._select(now, params, matches)[0]
        return self._whole[1], len(now.entries)

    def _select(self, sources: Sources, params: ListParams, matches: Container[str]) -> Selection:
        entries = sources.entries
        if len(self._made) > len(entries):
            self._made = {id: made for id, made in self._made.items() if id in entries}
        ids: Collection[str] = entries
        if params.conversation is not None:
            ids = [params.conversation] if params.conversation in entries else []
        if params.cwd is not None:
            ids = [id for id in ids if entries[id].outline.cwd == params.cwd]
        if words := folded(params.query or "").split():
            ids = [
                id
                for id in ids
                if id in matches or all(map(self._make(id, sources).folded_title.__contains__, words))
            ]
        projects = defaultdict[str, list[str]](list)
        if params.per_project:
            for id in ids:
                projects[entries[id].outline.cwd].append(id)
            newest = {id for members in projects.values() for id in members[: params.per_project]}
            ids = [id for id in ids if id in newest]
        shown = islice(ids, None if params.limit is None else min(params.limit, len(ids)))
        rows = [self._make(id, sources).row for id in shown]
        if params.per_project:
            rows = [replace(row, in_project=len(projects[row.cwd])) for row in rows]
        return rows, len(ids)

    def _make(self, id: str, sources: Sources) -> _Made:
        name = None
        for names in sources.names:
            name = name or names.get(id)
        entry, _, labels = of = sources.entries[id], name, sources.labels.get(id)
        if (made := self._made.get(id)) is None or made.of != of:
            cwd, title, at = entry.outline.cwd, entry.outline.title(name, labels), entry.stamp[0] // 1_000_000
            row = Conversation(id, entry.home.agent.name, cwd, project_name(cwd), title, at)
            made = self._made[id] = _Made(of, row, folded(title))
        return made
