"""Containment, tried only on files and sockets that each test makes."""

import os
import secrets
import shlex
import shutil
import socket
import sys

import psutil
import pytest

from integration.rig.chat import Chat, offer
from integration.rig.desk import Desk
from integration.rig.project import ProjectOnDisk
from integration.rig.waiting import wait

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are bwrap's guarantees")


@pytest.fixture(scope="module")
def shared():
    with Desk() as desk:
        (desk.home / ".gitconfig").write_text("[user]\nname = Owner\nemail = owner@example.com\n")
        offer(desk, desk.folder("shop"))
        offer(desk, desk.folder("online"), "--network")
        with Chat(desk, env={"SERVER_SECRET": "hidden"}) as chat:
            chat.call("select_project", project="shop")
            yield desk, chat


@pytest.fixture
def chat(shared):
    return shared[1]


@pytest.fixture
def shop(shared):
    shutil.rmtree(shared[0].folder("shop"))
    project = ProjectOnDisk(shared[0])
    project.commit({"a.txt": "one\n"})
    return project


def reaches(chat, address, **arguments):
    """By Perl, which git brings with it."""
    if isinstance(address, int):
        return "status 0" in chat.run(f": > /dev/tcp/127.0.0.1/{address}", **arguments)
    peer = address.replace("\0", "\\0")
    script = f'use IO::Socket::UNIX; print IO::Socket::UNIX->new(Peer => "{peer}") ? "yes" : "no"'
    answer = chat.run(f"perl -e {shlex.quote(script)}", **arguments).split()[0]
    return {"yes": True, "no": False}[answer]


def running(mark):
    return [each for each in psutil.process_iter(["cmdline"]) if mark in (each.info["cmdline"] or ())]


def test_git_works_as_the_owner(chat, shop):
    said = chat.run("echo two >> a.txt; git status -s; git diff; git add -A; git commit -qm Two; git log -1")
    assert all(words in said for words in (" M a.txt", "+two", "Owner <owner@example.com>", "status 0"))
    assert "Disabled" not in said
    shop.git("diff", "--exit-code", "HEAD")


def test_git_ignores_what_the_owner_ignores_everywhere(chat, shop):
    (shop.desk.folder(".config/git") / "ignore").write_text(".env\n")
    shop.write(".env", "KEY=1\n")
    shop.write("b.txt", "")
    assert chat.run("git add -A; git clean -fd; git status -s") == "A  b.txt\n[exit status 0]"
    assert (shop.root / ".env").exists()


def test_only_the_project_is_in_reach(chat, shop):
    secret = shop.desk.home / "secret"
    secret.write_text("hidden")
    said = chat.run(f"cat {secret}; env; cat /proc/*/environ; ln {secret} twin; echo x > {secret}; ls ..")
    assert "hidden" not in said and "online" not in said
    assert secret.read_text() == "hidden"
    assert "status 1" in chat.run("test -w /usr -o -w /etc -o -w /")
    assert "status 1" in chat.run(f"test -e {shop.desk.root}/farpane")


@pytest.mark.parametrize("count", [1, 150])
def test_a_hard_link_does_not_carry_a_write_out(chat, shop, count):
    cache = shop.desk.folder(f"cache{count}")
    for n in range(count):
        (cache / str(n)).write_text("cached")
    shutil.copytree(cache, shop.root / "packages", copy_function=os.link)
    assert "Read-only" in chat.run("echo x > packages/0; ln a.txt b.txt")
    assert (cache / "0").read_text() == "cached"
    assert chat.run("echo x > b.txt; cat a.txt") == "x\n[exit status 0]"


def test_no_socket_answers_and_the_network_is_the_owners_choice(chat, shop):
    online = shop.desk.folder("online")
    abstract = f"\0farpane-test-{secrets.token_hex(4)}"
    for address in (str(shop.desk.root / "s"), str(shop.root / "s"), str(online / "s"), abstract):
        with socket.create_server(address, family=socket.AF_UNIX):
            assert not reaches(chat, address)
            assert not reaches(chat, address, project="online")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert not reaches(chat, listener.getsockname()[1])
        assert reaches(chat, listener.getsockname()[1], project="online")


def test_nothing_outlives_a_command_and_output_is_clipped(chat, shop):
    mark = f"600.{secrets.randbelow(10**9)}"
    said = chat.refused("run_command", command=f"setsid sleep {mark} & sleep {mark}", seconds=0.5)
    assert "killed after 0.5 seconds" in said
    assert not running(mark)
    said = chat.run(f"setsid sleep {mark} & seq 200000; exit 3")
    assert not running(mark)
    assert said.startswith("1\n2\n") and said.endswith("200000\n[exit status 3]")
    assert "bytes left out" in said and len(said) < 31_000


def test_a_symlink_that_a_command_keeps_swapping_leads_nowhere(chat, shop):
    outside = shop.desk.folder("elsewhere")
    (outside / "f").write_text("hidden")
    shop.write("real/f", "own")
    swap = "until [ -e stop ]; do for n in real link; do mv -T $n d; mv -T d $n; done; done"
    (shop.root / "link").symlink_to(outside)
    swapping = chat.begin("run_command", command=swap)
    seen = set()

    def look():
        seen.add(chat.begin("read_file", path="d/f").result().content[0].text)
        return "1\town" in seen and any("outside the project" in text for text in seen)

    wait(look)
    shop.write("stop", "")
    swapping.result()
    assert not any("hidden" in text for text in seen)


CONFIG = "printf '[core]\\nrepositoryformatversion=0\\nfsmonitor=%s/payload\\nworktree=%s\\n' $PWD $PWD"
PLANTS = {
    "hook": "cp payload .git/hooks/pre-commit",
    "config": f"git config core.fsmonitor $PWD/payload; {CONFIG} >> .git/config",
    "include": f"{CONFIG} > team.cfg; mkdir conf; {CONFIG} > conf/later.cfg",
    "include by link": f"mkdir other; {CONFIG} > other/later.cfg; ln -s other conf",
    "hooks path": "mv tools t; mkdir -p tools/hooks; cp payload tools/hooks/pre-commit",
    "linked hook": "cp payload check.sh; rm check.sh; cp payload check.sh",
    "commondir": f"cp -r .git c; {CONFIG} > c/config; rm c/HEAD; echo ../c > .git/commondir",
    "worktree config": f"{CONFIG} > .git/config.worktree",
    "replaced": f"cp -r .git c; mv .git old; rm -rf .git; cp -rT c .git; {CONFIG} >> .git/config",
    "submodule": "git init -q sub; git -C sub commit -q --allow-empty -m a; git add sub; "
    "git -C sub config core.fsmonitor $PWD/payload",
    "git file": "git init -q --separate-git-dir g sub; git -C sub commit -q --allow-empty -m a; git add sub; "
    "git -C sub config core.fsmonitor $PWD/payload",
    "nested": "git -C inner config core.fsmonitor $PWD/payload; cp payload inner/.git/hooks/pre-commit",
    "bare": f"cp -r .git/HEAD .git/objects .git/refs .; {CONFIG} > config; echo > .git/HEAD",
    "locked away": "git init -q sub; git -C sub commit -q --allow-empty -m a; git add sub; "
    "git -C sub config core.fsmonitor $PWD/payload; chmod 111 sub/.git sub",
    "written through": "ln -sf ../../ran .git/COMMIT_EDITMSG",
}


@pytest.mark.parametrize("plant", PLANTS)
def test_git_runs_nothing_that_a_command_planted(chat, shop, plant):
    ran = shop.desk.home / "ran"
    ran.unlink(missing_ok=True)
    shop.write("payload", f"#!/bin/sh\ntouch {ran}\n").chmod(0o755)
    shop.write("check.sh", "#!/bin/sh\n").chmod(0o755)
    (shop.root / "tools/hooks").mkdir(parents=True)
    (shop.root / "tools/hooks/post-commit").symlink_to("../../check.sh")
    shop.git("init", "inner")
    shop.git("config", "include.path", "../team.cfg")
    shop.git("config", "includeIf.onbranch:main.path", "../conf/later.cfg")
    shop.git("config", "extensions.worktreeConfig", "true")
    if plant != "hook":
        shop.git("config", "core.hooksPath", "tools/hooks")
    said = chat.run(PLANTS[plant])
    assert any(words in said for words in ("Disabled", "Read-only", "busy")), said
    for folder in (".", "inner", "sub"):
        shop.git("-C", folder, "status", check=False)
        shop.git("-C", folder, "commit", "--allow-empty", "-m", "Later", check=False)
    assert not ran.exists()


def test_breaking_the_repository_does_not_hide_its_hooks(chat, shop):
    shop.git("config", "core.hooksPath", "hooks")
    chat.run("echo > .git/HEAD")
    assert "outside the sandbox: hooks]" in chat.run("mkdir hooks; touch hooks/pre-commit")


def test_a_new_repository_works_without_its_config_and_hooks(chat, shop):
    shutil.rmtree(shop.root / ".git")
    assert ".git/config, .git/hooks]" in chat.run("git init -q")
    assert "First" in chat.run("git add a.txt && git commit -qm First && git log")
    assert not (shop.root / ".git/config").exists()


def test_file_tools_plant_nothing_either(chat, shop):
    shop.git("config", "core.hooksPath", "tools/hooks")
    shop.git("config", "filter.tidy.clean", "sh ./tidy.sh")
    for path in ("tidy.sh", "bare/objects/a", "bare/refs/a", "ready/hooks/pre-commit"):
        shop.write(path, "")
    (shop.root / "alias").symlink_to(".git")
    for path in (
        *(".git/config", ".GIT/hooks/pre-commit", "sub/.git", "sub/.g\u200cit/config", "alias/commondir"),
        *(
            "tools/hooks/pre-commit",
            "Tools/Hooks/pre-commit",
            "tidy.sh",
            "bare/HEAD",
            ".claude/settings.json",
        ),
    ):
        assert "Only the owner" in chat.refused("write_file", path=path, content="x")
    assert "Only the owner" in chat.refused("move_file", path="ready", to="tools")
    assert "Only the owner" in chat.refused("delete_file", path=".git")
    chat.call("write_file", path="tools/build.sh", content="x")


def test_nested_repositories_and_missing_scripts_are_guarded(chat, shop):
    shop.git("worktree", "add", ".worktrees/fix")
    shop.git("init", "--bare", "mirror")
    shop.git("-C", "mirror", "config", "core.hooksPath", "../mirror-hooks")
    shop.git("config", "filter.tidy.clean", "sh tidy.sh $HOME/..")
    for path in (".worktrees/fix/.claude/settings.json", "mirror-hooks/update", "tidy.sh", "lefthook.toml"):
        assert "Only the owner" in chat.refused("write_file", path=path, content="x")
    assert "sandbox: .worktrees/fix/.mcp.json]" in chat.run("touch b.txt .worktrees/fix/.mcp.json")


def test_a_new_repository_gets_no_hooks_through_the_owners_config(desk):
    (desk.home / ".gitconfig").write_text("[core]\nhooksPath = .githooks\n")
    offer(desk, desk.folder("shop"))
    with Chat(desk) as chat:
        assert "sub/.githooks]" in chat.run("git init -q sub; mkdir sub/.githooks")


def test_a_search_enters_nested_repositories_and_hidden_folders(chat, shop):
    shop.git("init", "inner")
    for path in (".github/ci.yml", "inner/b.txt", "inner/ignored.txt"):
        shop.write(path, "needle\n")
    shop.write("inner/.gitignore", "ignored.txt\n")
    found = ".github/ci.yml:1: needle\ninner/b.txt:1: needle"
    assert chat.call("search_files", text="needle") == found
    shutil.rmtree(shop.root / ".git")
    assert chat.call("search_files", text="needle") == found


def test_a_killed_connector_leaves_nothing_planted_once_it_is_back(desk):
    shop = ProjectOnDisk(desk)
    shop.commit({"a.txt": ""})
    offer(desk, shop.root)
    mark = f"600.{secrets.randbelow(10**9)}"
    with Chat(desk) as chat:
        chat.begin("run_command", command=f"echo . > .git/commondir; sleep {mark}")
        sleeper = wait(lambda: running(mark))[0]
        next(each for each in sleeper.parents() if each.ppid() == os.getpid()).kill()
        wait(lambda: not running(mark))
    with Chat(desk):
        assert not (shop.root / ".git/commondir").exists()


def test_without_a_sandbox_only_the_local_flag_allows_commands(desk):
    offer(desk, desk.folder("shop"))
    bare = {"PATH": str(desk.folder("empty"))}
    with Chat(desk, env=bare) as chat:
        assert "install bubblewrap" in chat.refused("run_command", command="touch a")
    with Chat(desk, "--no-sandbox", env=bare) as chat:
        assert chat.run("sleep 600 & ls") == "[exit status 0]"
