"""What reaches the agent, and what a start that fails leaves behind."""

import json
import shutil
import sys

import pytest

from integration.rig.server import Server
from integration.starting.kit import PROGRAMS, configure, git, install, refusal, repository

WORDS = ["", "two words", "$HOME", "it's", "a\nb", "#{pane_id}", ";", "\\", "é!", "(echo x)"]
TELL = """\
import json, os, sys, psutil
lines = [" ".join(each.cmdline()) for each in [psutil.Process(), psutil.Process().parent()]]
json.dump([sys.argv[1:], os.getcwd(), os.environ["SECRET"], lines], open(os.environ["HOME"] + "/told", "w"))
"""
START_UP = {
    "bash": (".profile", "PATH=$HOME/bin:$PATH; export SECRET=shell; cd /"),
    "zsh": (".zshrc", "PATH=$HOME/bin:$PATH; export SECRET=shell; cd /"),
    "fish": (".config/fish/config.fish", "set -x PATH $HOME/bin $PATH; set -x SECRET shell; cd /"),
    "tcsh": (".tcshrc", "setenv PATH $HOME/bin:$PATH; setenv SECRET shell; cd /"),
}


@pytest.mark.parametrize("shell", START_UP)
def test_a_profile_arrives_as_written_through_any_login_shell(desk, shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    folder, secret = desk.folder("a b;$(touch ran)'\"#{pane_id}`!;"), "s3cret '\"$(x)\n"
    (desk.home / "tell.py").write_text(TELL)
    install(desk, "claude", f"exec {sys.executable} $HOME/tell.py")
    (desk.home / ".profile").unlink()
    desk.folder(".config/fish")
    (desk.home / START_UP[shell][0]).write_text(START_UP[shell][1] + "\n")
    configure(desk, "claude", {"SECRET": secret}, WORDS)
    with Server(desk, env={"SHELL": program}) as server:
        assert (
            refusal(server, "session.start", cwd=str(folder), agent="claude", profile="work")
            == "agent_failed"
        )
        *told, command_lines = json.loads((desk.home / "told").read_text())
        assert told == [WORDS, str(folder), secret]
        options = server.call("start.options")
        assert options["profiles"] == [{"name": "work", "agent": "claude"}]
        assert "s3cret" not in f"{command_lines} {options} {server.log()}"
        assert list(server.home.glob("start-*")) == []


def test_a_start_that_fails_names_the_cause_and_leaves_no_worktree(desk):
    shop, hooked, plain = repository(desk), repository(desk, "hooked"), desk.folder("plain")
    git(desk, desk.folder("new"), "init", "-q")
    (hooked / ".git/hooks/post-checkout").symlink_to(shutil.which("false"))
    (repository(desk, "linked") / ".worktrees").symlink_to(desk.root)
    install(desk, "claude", f"exec {PROGRAMS['claude']}")
    configure(desk, "claude", {}, ["--no-such-option"])
    with (desk.home / ".profile").open("a") as profile:
        profile.write("PATH=$HOME/bin\n")
    with Server(desk) as server:
        for params, reason in [
            *(
                ({"worktree": name}, "bad_branch")
                for name in ["--help", "", "a b", "../a", "@{-1}", "a\0", "HEAD"]
            ),
            ({"worktree": "main"}, "branch_exists"),
            ({"worktree": "main/inner"}, "worktree_failed"),
            ({"worktree": "x" * 300}, "worktree_failed"),
            ({"cwd": str(plain)}, "not_a_repository"),
            ({"cwd": "~/new"}, "worktree_failed"),
            ({"cwd": str(hooked)}, "worktree_failed"),
            ({"cwd": "~/linked"}, "outside_roots"),
            ({"backend": "screen"}, "no_backend"),
            ({"message": "x" * 300_000}, "too_large"),
            ({"profile": "play"}, "unknown_profile"),
            ({"profile": "work", "agent": "codex"}, "wrong_profile"),
            ({"profile": "work"}, "agent_failed"),
            ({"agent": "codex", "backend": "herdr"}, "agent_missing"),
        ]:
            asked = {"cwd": str(shop), "agent": "claude", "worktree": "fix", "id": "1"} | params
            assert refusal(server, "session.start", **asked) == reason, params
        (desk.home / ".profile").write_text("exit\n")
        assert refusal(server, "session.start", cwd="~", agent="claude") == "shell_failed"
    for folder in shop, hooked:
        assert git(desk, folder, "branch") == "* main\n"
        assert len(git(desk, folder, "worktree", "list").splitlines()) == 1
        assert sorted(path.name for path in folder.iterdir()) == [".git", "src"]
