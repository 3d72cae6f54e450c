"""Reads and writes that stay inside a folder, even while a command swaps its symlinks.

A path is resolved once, and then opened a folder at a time with symlinks refused.
"""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from farpane.projects.excerpts import MAX_BYTES
from farpane.projects.project import Project
from farpane.refusal import Refusal

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


class Confined:
    """Methods take the paths that `resolve` and `entry` give: relative, and through no symlink."""

    def __init__(self, root: Path) -> None:
        self._project, self.root = Project(str(root), {}), root
        if self._project.root != root:
            raise Refusal("missing_folder", f"{root} has become a link. Its owner must add it again.")

    def resolve(self, path: str) -> Path:
        return self._project.resolve(path).relative_to(self.root)

    def entry(self, path: str) -> Path:
        """Like `resolve`, but a final symlink stands for itself."""
        given = Path(path)
        if given.name in ("", "..") or "\0" in path or given == self.root:
            return self.resolve(path)
        return self.resolve(str(given.parent)) / given.name

    @contextmanager
    def folder(self, path: Path, *, create: bool = False) -> Iterator[int]:
        descriptor = os.open(self.root, _FOLDER)
        try:
            for name in path.parts:
                if create:
                    with suppress(FileExistsError):
                        os.mkdir(name, dir_fd=descriptor)
                outer, descriptor = descriptor, os.open(name, _FOLDER, dir_fd=descriptor)
                os.close(outer)
            yield descriptor
        finally:
            os.close(descriptor)

    def status(self, path: Path) -> os.stat_result | None:
        with suppress(FileNotFoundError), self.folder(path.parent) as folder:
            return os.stat(path.name or ".", dir_fd=folder, follow_symlinks=False)
        return None

    def read(self, path: Path) -> bytes:
        # Merely opening a device or a pipe can have an effect, so look first.
        _require_plain(path, self.status(path))
        with self.folder(path.parent) as folder:
            descriptor = os.open(path.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        with os.fdopen(descriptor, "rb") as file:
            _require_plain(path, os.fstat(descriptor))
            return file.read(MAX_BYTES)

    def write(self, path: Path, data: bytes) -> None:
        """Wholly or not at all, keeping the file's mode and, where allowed, its owner."""
        old = self.status(path)
        draft = f".farpane-{secrets.token_hex(8)}"
        with self.folder(path.parent, create=True) as folder:
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    if old:
                        with suppress(PermissionError):
                            os.fchown(descriptor, old.st_uid, old.st_gid)
                        os.fchmod(descriptor, old.st_mode & 0o777)
                    file.write(data)
                os.rename(draft, path.name, src_dir_fd=folder, dst_dir_fd=folder)
            except OSError:
                os.unlink(draft, dir_fd=folder)
                raise

    def remove(self, path: Path) -> None:
        with self.folder(path.parent) as folder:
            os.unlink(path.name, dir_fd=folder)

    def move(self, source: Path, target: Path, into: "Confined | None" = None) -> None:
        into = into or self
        with self.folder(source.parent) as old, into.folder(target.parent, create=True) as new:
            try:
                os.rename(source.name, target.name, src_dir_fd=old, dst_dir_fd=new)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                shutil.move(self.root / source, into.root / target)


def missing(path: Path) -> Refusal:
    return Refusal("not_found", f"There is no {path} in this project.")


def _require_plain(path: Path, status: os.stat_result | None) -> None:
    if status is None:
        raise missing(path)
    if stat.S_ISDIR(status.st_mode):
        raise Refusal("not_a_file", f"{path} is a folder. Use list_files.")
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("not_a_file", f"{path} is not a regular file.")
    if status.st_nlink > 1:
        raise Refusal("hard_link", f"{path} is a hard link, so it may also be a file outside the project.")
    if status.st_size > MAX_BYTES:
        limit = f"{MAX_BYTES // 1_000_000} MB"
        raise Refusal("too_large", f"{path} is over {limit}. Use run_command, with head, grep or sed.")
