"""The tools that write, edit, move and delete, and the one that takes those back."""

import hashlib
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from farpane.connector.tools import journal
from farpane.connector.tools.confined import Confined, missing
from farpane.connector.tools.editing import edited, require_small, rewritten
from farpane.connector.tools.journal import KEPT, Change
from farpane.connector.tools.triggers import survey
from farpane.connector.tools.widget import Shown, shown
from farpane.connector.tools.workspace import Workspace
from farpane.refusal import Refusal


def write_file(workspace: Workspace, path: str, content: str) -> Shown:
    """Create a text file and its folders, or replace one. A replaced file keeps its line endings and mode."""
    return _change_text(workspace, path, lambda data: rewritten(data, content), create=True)


def edit_file(
    workspace: Workspace, path: str, old_text: str, new_text: str, replace_all: bool = False
) -> Shown:
    """Replace `old_text`, which must be in the file exactly once unless `replace_all` is set."""
    return _change_text(workspace, path, lambda data: edited(data, old_text, new_text, replace_all))


def move_file(workspace: Workspace, path: str, to: str) -> str:
    """Move or rename a file or folder. `to` is its whole new path, where nothing may be yet."""
    files = workspace.files
    with workspace.turn():
        source, target = files.entry(path), files.entry(to)
        survey(files.root).permit(source, target)
        if not files.status(source):
            raise missing(source)
        if target.is_relative_to(source):
            raise Refusal("bad_move", f"{source} cannot be moved into itself.")
        _require_vacant(files, target, source)
        with workspace.journal.recording(Change("move", str(source), str(target))):
            files.move(source, target)
    return f"Moved {source} to {target}."


def delete_file(workspace: Workspace, path: str) -> str:
    """Move a file or a whole folder to the trash, from which undo brings it back."""
    files = workspace.files
    with workspace.turn():
        doomed = files.entry(path)
        survey(files.root).permit(doomed)
        if (size := _size(files, doomed)) > journal.MAX_SIZE:
            limit = f"{journal.MAX_SIZE // 1_000_000} MB"
            raise Refusal("too_large", f"{doomed} is larger than the trash, {limit}. Use rm, which is final.")
        with workspace.journal.recording(Change("delete", str(doomed), size=size)) as trash:
            files.move(doomed, KEPT, trash)
    return f"Moved {doomed} to the trash."


def undo(workspace: Workspace, path: str = "") -> str:
    """Take back the latest write, edit, move or delete: in the project, or of `path`.

    Call it again to go further back. It cannot take back what run_command did.
    """
    files = workspace.files
    with workspace.turn():
        names = {str(files.entry(path))} if path else set()
        with suppress(Refusal):  # an edit through a link is recorded under its target
            names.update(str(files.resolve(name)) for name in list(names))
        for change, folder in workspace.journal.changes():
            if not names or names & {change.path, change.left}:
                done = _take_back(files, change, Confined(folder.resolve()))
                workspace.journal.forget(folder)
                return done
    raise Refusal("nothing_to_undo", f"There is no change to undo{path and ' for ' + path}.")


def _change_text(
    workspace: Workspace, path: str, change: Callable[[bytes], bytes], *, create: bool = False
) -> Shown:
    files = workspace.files
    with workspace.turn():
        file = files.resolve(path)
        survey(files.root).permit(file)
        is_new = create and not files.status(file)
        old = b"" if is_new else files.read(file)
        new = change(old)
        require_small(len(new))
        if new == old and not is_new:
            return shown("No change to", file, old, new)
        record = Change("create" if is_new else "edit", str(file), _digest(new), len(old))
        with workspace.journal.recording(record) as backup:
            backup.write(KEPT, old)
            files.write(file, new)
    return shown("Created" if is_new else "Edited", file, old, new)


def _take_back(files: Confined, change: Change, backup: Confined) -> str:
    path, triggers = Path(change.path), survey(files.root)
    triggers.permit(path)
    if change.kind == "delete":
        _require_vacant(files, path)
        backup.move(KEPT, path, files)
        return f"Brought {path} back from the trash."
    if change.kind == "move":
        moved = Path(change.left)
        triggers.permit(moved)
        if not files.status(moved):
            raise missing(moved)
        _require_vacant(files, path, moved)
        files.move(moved, path)
        return f"Moved {moved} back to {path}."
    if not files.status(path) or _digest(files.read(path)) != change.left:
        raise Refusal(
            "changed_since",
            f"{path} has changed since, and undoing would lose that. Edit it instead, or undo another path.",
        )
    if change.kind == "create":
        files.remove(path)
        return f"Removed {path}, which was new."
    files.write(path, backup.read(KEPT))
    return f"Restored {path}."


def _require_vacant(files: Confined, path: Path, source: Path | None = None) -> None:
    """On macOS, a file that is only changing its letter case seems to be there already."""
    there = files.status(path)
    if there and not (source and str(source).lower() == str(path).lower() and there == files.status(source)):
        raise Refusal("exists", f"{path} already exists. Move or delete it first.")


def _size(files: Confined, path: Path) -> int:
    if not (status := files.status(path)):
        raise missing(path)
    if not stat.S_ISDIR(status.st_mode):
        return status.st_size
    with files.folder(path) as top:
        walk = os.fwalk(dir_fd=top)
        return sum(os.lstat(name, dir_fd=folder).st_size for _, _, names, folder in walk for name in names)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
