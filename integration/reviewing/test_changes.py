"""Changes and the file viewer, on real repositories."""

import html
import os
import re
import shutil

import pytest

from integration.rig.project import png

CART = "".join(f"price_{n} = {n}\n" for n in range(1, 21))


def rows(excerpt):
    found = re.findall(r'<div class="line (\w+)"(?: data-n="(\d+)")?>(.*?)</div>', excerpt["html"])
    return [(style, int(n or 0), html.unescape(re.sub("<[^>]*>", "", text))) for style, n, text in found]


def changed(excerpt):
    return [row for row in rows(excerpt) if row[0] in ("add", "del")]


def listed(project):
    fields = ("kind", "staged", "unstaged", "added", "deleted")
    return {file["path"]: tuple(map(file.get, fields)) for file in project.call("project.changes")["files"]}


def test_every_kind_of_change_is_listed_with_its_counts(project):
    project.commit(
        {"a.py": CART, "gone": "x\n", "old.txt": "same\n" * 9, "b.bin": b"\0a", ".gitignore": "*.log"}
    )
    project.git("mv", "old.txt", "new.txt")
    project.write("added", "1\n")
    project.git("add", "added")
    for path, content in {"a.py": CART + "x\n", "b.bin": b"\0b", "dir/é new": "1\n2", "a.log": "x"}.items():
        project.write(path, content)
    (project.root / "gone").unlink()
    assert listed(project) == {
        "a.py": ("modified", False, True, 1, 0),
        "added": ("added", True, False, 1, 0),
        "b.bin": ("modified", False, True, None, None),
        "dir/é new": ("untracked", False, True, 2, 0),
        "gone": ("deleted", False, True, 0, 1),
        "new.txt": ("renamed", True, False, 0, 0),
    }
    assert project.call("project.changes")["branch"] == "main"
    assert "renamed" in project.call("project.diff", path="new.txt")["note"]
    assert "binary" in project.call("project.diff", path="b.bin")["note"]
    assert changed(project.call("project.diff", path="gone")) == [("del", 1, "x")]
    assert changed(project.call("project.diff", path="dir/é new")) == [("add", 1, "1"), ("add", 2, "2")]
    assert project.refusal("project.diff", path=".gitignore") == "unchanged"


def test_a_diff_is_numbered_and_highlighted_and_has_two_sides(project):
    project.commit({"a.py": CART})
    project.write("a.py", staged := CART.replace("= 2\n", '= "<b>"\r\n'))
    project.git("add", "a.py")
    project.write("a.py", staged + "--- x")
    first, second = [("del", 2, "price_2 = 2"), ("add", 2, 'price_2 = "<b>"')], [("add", 21, "--- x")]
    whole = project.call("project.diff", path="a.py")
    assert changed(whole) == first + second
    assert '<span class="s2">"&lt;b&gt;"</span>' in whole["html"]
    assert changed(project.call("project.diff", path="a.py", side="staged")) == first
    assert changed(project.call("project.diff", path="a.py", side="unstaged")) == second


def test_a_repository_with_no_commit_has_changes(project):
    project.git("init")
    project.write("a", "1\n")
    project.git("add", "a")
    assert project.call("project.changes")["commit"] is None
    assert listed(project) == {"a": ("added", True, False, 1, 0)}
    assert changed(project.call("project.diff", path="a")) == [("add", 1, "1")]


def test_a_conflict_shows_its_markers(project):
    project.commit({"a": "base\n"})
    project.git("checkout", "-b", "other")
    project.commit({"a": "theirs\n"})
    project.git("checkout", "main")
    project.commit({"a": "ours\n"})
    project.git("merge", "other", check=False)
    assert listed(project)["a"][0] == "conflicted"
    for side in (None, "unstaged"):
        assert ("add", 1, "<<<<<<< HEAD") in changed(project.call("project.diff", path="a", side=side))


def test_a_subfolder_sees_its_own_changes_and_counts_the_rest(project, project_in):
    project.commit({"top": "1\n", "web/a": "1\n"})
    project.write("top", "2\n")
    project.write("web/a", "2\n")
    web = project_in(f"{project.id}/web")
    assert listed(web) == {"a": ("modified", False, True, 1, 1)}
    assert web.call("project.changes")["elsewhere"] == 1
    assert changed(web.call("project.diff", path="a")) == [("del", 1, "1"), ("add", 1, "2")]
    assert web.refusal("project.diff", path="../top") == "outside_project"


def test_a_worktree_has_its_own_branch(project, project_in):
    project.commit({"a": "1\n"})
    project.git("worktree", "add", "-b", "fix", f"../{project.id}fix")
    tree = project_in(f"{project.id}fix")
    tree.write("a", "2\n")
    assert (tree.call("project.changes")["branch"], list(listed(tree)), listed(project)) == ("fix", ["a"], {})


def test_paths_are_literal(project):
    names = ["*", "--output=x", ":(top)a", "a", "tab\there", "two\nlines", '"q"']
    project.commit(dict.fromkeys(names, ""))
    for number, name in enumerate(names):
        project.write(name, f"{number}\n")
    assert sorted(listed(project)) == sorted(names)
    for number, name in enumerate(names):
        assert changed(project.call("project.diff", path=name)) == [("add", 1, str(number))]


def test_looking_changes_nothing_and_runs_nothing(project):
    project.commit({"a": "1\n", "b": "1\n", ".gitattributes": "* filter=f=g diff=d"})
    ran = project.root.with_suffix(".ran")
    for key in (
        "core.fsmonitor",
        "diff.external",
        "diff.d.textconv",
        "filter.f=g.clean",
        "filter.f=g.process",
    ):
        project.git("config", key, f"touch {ran}")
    project.git("config", "filter.f=g.required", "true")
    project.write("a", "2\n")
    os.utime(project.root / "b", (1, 1))

    def stamps():
        return {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}

    before = stamps()
    assert list(listed(project)) == ["a"]
    assert changed(project.call("project.diff", path="a")) == [("del", 1, "1"), ("add", 1, "2")]
    assert (stamps(), ran.exists()) == (before, False)


def test_a_long_diff_comes_in_pages_and_a_huge_one_is_named(project):
    project.commit({"long.txt": "", "huge": ""})
    project.write("long.txt", "".join(f"{n}\n" for n in range(1, 1001)))
    project.write("huge", "x" * 6_000_000)
    start, pages = 0, []
    while start is not None:
        pages.append(page := project.call("project.diff", path="long.txt", start=start))
        start = page["next"]
    assert len(pages) == 3
    assert [row for page in pages for row in changed(page)] == [("add", n, str(n)) for n in range(1, 1001)]
    for method in ("project.diff", "project.file"):
        assert "over 5 MB" in project.call(method, path="huge")["note"]


def test_no_repository_and_no_folder_are_named(project):
    assert project.refusal("project.changes") == "not_a_repository"
    shutil.rmtree(project.root)
    assert project.refusal("project.changes") == "missing_folder"


def test_files_and_folders_can_be_read(project):
    files = {"src/a.py": b"\xef\xbb\xbfif a:\r\n\x0c\r\n", "B": b"\0", "c.png": png(), "min.js": "x" * 9000}
    project.commit(files)
    assert [each["path"] for each in project.call("project.folder")["entries"]] == [
        "src",
        "B",
        "c.png",
        "min.js",
    ]
    assert [each["path"] for each in project.call("project.folder", path="src")["entries"]] == ["src/a.py"]
    assert rows(project.call("project.file", path="src/a.py")) == [
        ("same", 1, "if a:"),
        ("same", 2, "⟨U+000C⟩"),
    ]
    assert "binary" in project.call("project.file", path="B")["note"]
    assert "<img" in project.call("project.file", path="c.png")["html"]
    assert "cut" in project.call("project.file", path="min.js")["note"]


@pytest.mark.parametrize("method", ["project.file", "project.folder", "media.read"])
def test_nothing_outside_the_project_can_be_read(project, method):
    outside = project.write("../outside.png", png()).resolve()
    (project.root / "link.png").symlink_to(outside)
    (project.root / "up").symlink_to("..")
    os.mkfifo(project.root / "pipe")
    for path in ("../outside.png", str(outside), "link.png", "up/outside.png"):
        assert project.refusal(method, path=path) == "outside_project"
    for path in ("missing", "pipe", "a\0b", "x" * 5000):
        assert project.refusal(method, path=path) == "not_found"


def test_the_config_is_not_shown_to_a_project_that_holds_it(project_in):
    assert project_in("..").refusal("project.file", path="farpane/config.toml") == "outside_project"


def test_an_ended_conversation_outside_the_allowed_roots_shows_no_files(project_in):
    assert project_in("../..").refusal("project.folder") == "outside_roots"
