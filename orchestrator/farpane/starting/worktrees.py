"""A new git worktree on a new branch, in `.worktrees` of its repository."""

import contextlib
import os
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

import anyio

from farpane.refusal import Refusal
from farpane.roots import WORKTREES, within_roots

PATIENCE = 120  # seconds; a checkout runs the repository's hooks and filters, as it would at the desk


@contextlib.asynccontextmanager
async def new_worktree(folder: Path, branch: str, roots: Sequence[str]) -> AsyncIterator[Path]:
    """Yields the place in it that `folder` has in its own. If the block raises, none of it is left."""
    await _check_branch(folder, branch)
    try:
        top = Path(await _git(folder, "rev-parse", "--show-toplevel"))
        common = folder / await _git(folder, "rev-parse", "--git-common-dir")
    except _GitFailed as failure:
        raise Refusal("not_a_repository", f"{folder} can have no worktree. git says: {failure}") from None
    main = common.parent if common.name == ".git" else top  # beside the others, not inside one of them
    path = within_roots(main / WORKTREES / branch.replace("/", "-"), roots)
    if await _passes(folder, "show-ref", "--verify", f"refs/heads/{branch}"):
        raise Refusal("branch_exists", f"There is already a branch {branch}. Choose a new name.")
    if not await _passes(folder, "rev-parse", "--verify", "HEAD"):
        raise Refusal("worktree_failed", "This repository has no commit yet for a worktree to begin from.")
    # Each step is undone only if it was this call that took it.
    async with contextlib.AsyncExitStack() as undo:
        try:
            _reserve(path, undo)
            await _git(folder, "branch", "--no-track", "--", branch, "HEAD")
            undo.push_async_callback(_passes, folder, "branch", "-D", "--", branch)
            undo.push_async_callback(_passes, folder, "worktree", "remove", "--force", "--", str(path))
            await _git(folder, "worktree", "add", "--quiet", "--", str(path), branch)
        except (_GitFailed, OSError) as failure:
            raise Refusal("worktree_failed", f"The worktree could not be made: {failure}") from None
        place = path / folder.relative_to(top) if folder.is_relative_to(top) else path
        try:
            yield within_roots(place, roots) if place.is_dir() else path
        except anyio.get_cancelled_exc_class():
            undo.pop_all()  # Farpane is stopping, and an agent may already be at work there
            raise
        undo.pop_all()


def _reserve(path: Path, undo: contextlib.AsyncExitStack) -> None:
    if not path.parent.exists():
        path.parent.mkdir()
        (path.parent / ".gitignore").write_text("*\n")  # which hides itself too
        undo.callback(_remove_if_unused, path.parent)
    path.mkdir()
    undo.callback(_remove_if_unused, path)


def _remove_if_unused(folder: Path) -> None:
    with contextlib.suppress(OSError):
        if [each.name for each in folder.iterdir()] == [".gitignore"]:
            (folder / ".gitignore").unlink()
        folder.rmdir()


async def _check_branch(folder: Path, branch: str) -> None:
    plausible = branch.isprintable() and not branch.startswith("-") and branch not in ("HEAD", "@")
    if not (plausible and await _passes(folder, "check-ref-format", f"refs/heads/{branch}")):
        raise Refusal(
            "bad_branch", "That cannot be a branch's name. Use letters, digits, “-” and “/”, as in fix/login."
        )


class _GitFailed(Exception):
    """With git's own complaint."""


async def _git(folder: Path, *arguments: str) -> str:
    try:
        with anyio.fail_after(PATIENCE, shield=True):  # half of a step could not be undone
            done = await anyio.run_process(
                ["git", *arguments], cwd=folder, check=False, start_new_session=True
            )
    except TimeoutError:
        raise _GitFailed(f"git took more than {PATIENCE} seconds.") from None
    except FileNotFoundError:
        raise Refusal("git_missing", "A worktree needs git, which is not installed.") from None
    if done.returncode:
        raise _GitFailed(" ".join(done.stderr.decode(errors="replace").split())[:300] or "git failed.")
    return os.fsdecode(done.stdout).removesuffix("\n")


async def _passes(folder: Path, *arguments: str) -> bool:
    try:
        await _git(folder, *arguments)
    except _GitFailed:
        return False
    return True
