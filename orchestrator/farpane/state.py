"""The one SQLite file that holds what Farpane remembers."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from farpane.refusal import Refusal

# Each entry takes the file one `user_version` up. Released entries are never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE devices (
            id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, kind TEXT NOT NULL,
            digest TEXT NOT NULL UNIQUE, created INTEGER NOT NULL
        )""",
        """CREATE TABLE passkeys (
            device TEXT PRIMARY KEY REFERENCES devices (id) ON DELETE CASCADE, id TEXT NOT NULL UNIQUE,
            public_key BLOB NOT NULL, uses INTEGER NOT NULL, origin TEXT NOT NULL,
            locks INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE audit (
            stranger INTEGER NOT NULL, number INTEGER NOT NULL, at INTEGER NOT NULL, device TEXT,
            action TEXT NOT NULL, session TEXT, subject TEXT, outcome TEXT NOT NULL,
            PRIMARY KEY (stranger, number)
        )""",
        "CREATE TABLE pairing_codes (digest TEXT PRIMARY KEY, expires INTEGER NOT NULL)",
        """CREATE TABLE messages (
            id TEXT NOT NULL, session TEXT NOT NULL, project TEXT NOT NULL, text TEXT NOT NULL,
            at INTEGER NOT NULL, stage TEXT NOT NULL, note TEXT, dismissed INTEGER NOT NULL DEFAULT 0,
            agent TEXT, home TEXT, conversation TEXT, mark INTEGER, steer INTEGER NOT NULL DEFAULT 0,
            attachments TEXT NOT NULL DEFAULT '', PRIMARY KEY (session, id)
        )""",
        "CREATE TABLE connector_clients (id TEXT PRIMARY KEY, client TEXT NOT NULL)",
        """CREATE TABLE connector_requests (
            id TEXT PRIMARY KEY, client TEXT NOT NULL, host TEXT NOT NULL, number TEXT NOT NULL,
            verdict TEXT NOT NULL, client_id TEXT NOT NULL, params TEXT NOT NULL, expires INTEGER NOT NULL,
            code TEXT NOT NULL, misses INTEGER NOT NULL
        )""",
        """CREATE TABLE connector_codes (
            request TEXT NOT NULL REFERENCES connector_requests (id) ON DELETE CASCADE, digest TEXT NOT NULL
        )""",
        """CREATE TABLE connector_grants (
            device TEXT PRIMARY KEY REFERENCES devices (id) ON DELETE CASCADE, client_id TEXT NOT NULL,
            scope TEXT NOT NULL, resource TEXT NOT NULL, family TEXT NOT NULL, refresh TEXT NOT NULL,
            renewed INTEGER NOT NULL
        )""",
        """CREATE TABLE connector_tokens (
            digest TEXT PRIMARY KEY, device TEXT NOT NULL REFERENCES devices (id) ON DELETE CASCADE,
            expires INTEGER NOT NULL
        )""",
        """CREATE TABLE connector_projects (
            name TEXT PRIMARY KEY COLLATE NOCASE, path TEXT NOT NULL UNIQUE, network INTEGER NOT NULL
        )""",
        "CREATE TABLE homes (agent TEXT NOT NULL, path BLOB NOT NULL, PRIMARY KEY (agent, path))",
        """CREATE TABLE hosts (
            name TEXT PRIMARY KEY, destination TEXT NOT NULL, program TEXT NOT NULL, memory BLOB NOT NULL
        )""",
        "CREATE TABLE names (id TEXT PRIMARY KEY, name TEXT NOT NULL)",
        "CREATE TABLE profiles (conversation TEXT PRIMARY KEY, name TEXT NOT NULL)",
        "CREATE TABLE pins (path TEXT PRIMARY KEY)",
        "CREATE TABLE push_keys (private TEXT NOT NULL, public TEXT NOT NULL)",
        """CREATE TABLE push_recipients (
            device TEXT PRIMARY KEY REFERENCES devices (id) ON DELETE CASCADE, recipient BLOB NOT NULL
        )""",
        "CREATE TABLE push_courses (session TEXT PRIMARY KEY, course BLOB NOT NULL)",
        "CREATE TABLE push_mutes (session TEXT PRIMARY KEY)",
    ),
)
BUSY_SECONDS = 5

log = logging.getLogger(__name__)


def open_state(folder: Path) -> sqlite3.Connection:
    """Open the state in `folder`, creating or upgrading it. Each statement commits durably by itself."""
    path = folder / "state.db"
    try:
        if path.exists():
            _refuse_if_newer(path)
        else:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)  # SQLite gives its -wal and -shm files the mode of this one
        folder.chmod(0o700)
    except OSError as error:
        raise Refusal(
            "state_unavailable",
            f"Cannot keep state in {folder}: {error.strerror}. Fix that, or set FARPANE_HOME.",
        ) from error
    with explained(folder):
        state = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            _prepare(state)
        except BaseException:
            state.close()
            raise
    return state


@contextmanager
def transaction(state: sqlite3.Connection) -> Iterator[None]:
    """Make several statements one, with other writers kept out. Do not await inside it."""
    state.execute("BEGIN IMMEDIATE")
    with state:
        yield


@contextmanager
def explained(folder: Path | None = None) -> Iterator[None]:
    """Turn the SQLite failures that a user can mend into refusals."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        state = f"Farpane's state in {folder}" if folder else "Farpane's state"
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the low byte is the primary code
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                fix = "Move state.db aside to start afresh, then pair your devices again."
                raise Refusal("state_corrupt", f"{state} is damaged. {fix}") from error
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                fix = "the disk is full or failing. Free some space and try again."
                raise Refusal("disk_full", f"{state} cannot be saved: {fix}") from error
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                fix = "Check the owner and permissions of state.db."
                raise Refusal("state_unavailable", f"{state} is not writable. {fix}") from error
            case sqlite3.SQLITE_BUSY:
                raise Refusal("state_busy", f"{state} is locked by another program. Try again.") from error
        raise


@contextmanager
def surviving() -> Iterator[None]:
    """For work in the background, where a full disk must not stop the server."""
    try:
        with explained():
            yield
    except Refusal as refusal:
        log.warning("%s", refusal.message)


def _refuse_if_newer(path: Path) -> None:
    # On closing, a writer folds an existing -wal file into the state, and a reader leaves a new one behind.
    uri = f"{path.absolute().as_uri()}?mode={'ro' if Path(f'{path}-wal').exists() else 'rw'}"
    with explained(path.parent), closing(sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True)) as state:
        version = _version(state)
    if version > len(MIGRATIONS):
        raise Refusal("state_too_new", f"{path} was written by a newer Farpane. Upgrade Farpane to use it.")


def _prepare(state: sqlite3.Connection) -> None:
    state.execute("PRAGMA journal_mode = WAL")
    state.execute("PRAGMA synchronous = FULL")
    state.execute("PRAGMA foreign_keys = ON")  # what belongs to a device is deleted with it
    state.execute("PRAGMA secure_delete = ON")  # a delivered message's text is not left in a free page
    if _version(state) >= len(MIGRATIONS):
        return
    with transaction(state):
        # Asked again under the lock: another process may have just done the same.
        for migration in MIGRATIONS[_version(state) :]:
            for statement in migration:
                state.execute(statement)
        state.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(state: sqlite3.Connection) -> int:
    return int(state.execute("PRAGMA user_version").fetchone()[0])
