"""The search index: a SQLite file that holds nothing which the transcripts do not."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from farpane.agents.history import Labels
from farpane.history import words
from farpane.pacing import paced
from farpane.wire.history import Hit

VERSION = 1  # a file of any other is rebuilt
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    BEGIN;
    CREATE TABLE conversations (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, bookmark BLOB NOT NULL);
    CREATE VIRTUAL TABLE messages USING fts5(
        text, mark UNINDEXED, tokenize = 'unicode61 remove_diacritics 2'
    );
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# A message's rowid is its conversation's key, then its position in the transcript. So matches are
# grouped by conversation without reading a row.
_POSITION_BITS = 40


class Bookmark(Struct, frozen=True):
    """How far a conversation has been indexed."""

    position: int = 0
    checksum: int = 0  # of what lies just before the position
    files: tuple[tuple[int, int], ...] = ()
    labels: Labels = Labels()
    stamp: tuple[int, int] | None = None  # the catalog's, once the end has been reached


class Damaged(Exception):
    """The file must be deleted and built again."""


_BOOKMARK = msgspec.json.Decoder(Bookmark)


@contextmanager
def open_index(path: Path, *, create: bool = False) -> Iterator["Index"]:
    """Raises Damaged, or else OSError or sqlite3.Error for a failure that rebuilding would not mend."""
    if create:
        path.touch(mode=0o600)
    elif not path.exists():
        raise Damaged
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as database:
            if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.executescript(_SCHEMA)
            if database.execute("PRAGMA user_version").fetchone()[0] != VERSION:
                raise Damaged
            database.execute("PRAGMA synchronous = NORMAL")
            yield Index(database)
    except msgspec.DecodeError as error:
        raise Damaged from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF  # none for garbled text
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise Damaged from error
        raise


def delete_index(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM conversations").fetchone()[0])

    def conversations(self) -> set[str]:
        return {id for (id,) in self._database.execute("SELECT id FROM conversations")}

    def bookmarks(self, conversations: Sequence[str]) -> dict[str, Bookmark]:
        rows = self._database.execute(
            "SELECT id, bookmark FROM conversations WHERE id IN (SELECT value FROM json_each(?))",
            (msgspec.json.encode(conversations).decode(),),
        )
        return {id: _BOOKMARK.decode(bookmark) for id, bookmark in rows}

    def add(self, conversation: str, messages: Iterable[tuple[int, int, str]], bookmark: Bookmark) -> None:
        """A message is its position, mark and text. They are saved with the bookmark or not at all."""
        with self._database:
            self._database.execute(
                "INSERT INTO conversations (id, bookmark) VALUES (?, ?)"
                " ON CONFLICT (id) DO UPDATE SET bookmark = excluded.bookmark",
                (conversation, msgspec.json.encode(bookmark)),
            )
            ((first, _),) = self._rowids(conversation)
            self._database.executemany(
                "INSERT INTO messages (rowid, mark, text) VALUES (?, ?, ?)",
                ((first + position, mark, words.indexed(text)) for position, mark, text in messages),
            )

    def remove(self, conversation: str) -> None:
        with self._database:
            rowids = self._rowids(conversation)
            self._database.executemany("DELETE FROM messages WHERE rowid >= ? AND rowid < ?", rowids)
            self._database.execute("DELETE FROM conversations WHERE id = ?", (conversation,))

    def matches(self, query: str) -> dict[str, int]:
        """The latest matching message of each conversation that has one."""
        if not (expression := words.expression(query)):
            return {}
        return dict(
            self._database.execute(
                f"""SELECT id, message FROM conversations JOIN (
                    SELECT rowid >> {_POSITION_BITS} AS key, max(rowid) AS message
                    FROM messages WHERE messages MATCH ? GROUP BY 1
                ) USING (key)""",
                (expression,),
            )
        )

    def hits(self, query: str, messages: Sequence[int]) -> dict[int, Hit]:
        if not messages:
            return {}
        # With the +, SQLite runs the match once and filters it, rather than once for each message.
        rows = self._database.execute(
            "SELECT rowid, highlight(messages, 0, ?, ?), mark FROM messages"
            " WHERE messages MATCH ? AND +rowid IN (SELECT value FROM json_each(?))",
            (words.OPEN, words.CLOSE, words.expression(query), msgspec.json.encode(messages).decode()),
        )
        return {message: Hit(words.snippet(text), str(mark)) for message, text, mark in paced(rows)}

    def _rowids(self, conversation: str) -> list[tuple[int, int]]:
        """The range that its messages have; none if it is not in the index."""
        keys = self._database.execute("SELECT key FROM conversations WHERE id = ?", (conversation,))
        return [(key << _POSITION_BITS, (key + 1) << _POSITION_BITS) for (key,) in keys]
