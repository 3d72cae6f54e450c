import json

import anyio
import pytest

from farpane.agents.catalogue import read_definition
from farpane.agents.claude.commands import ClaudeCatalogue
from farpane.agents.codex.commands import CodexCatalogue
from farpane.composing import dictation
from farpane.composing.completions import best_paths
from farpane.projects.index import walk
from farpane.refusal import Refusal


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode())


def installed(completions):
    return {each.insert: each.source for each in completions if each.source}


@pytest.mark.parametrize(
    "text",
    [
        "---\ndescription: Ship: now\nname: a\n---\nBody",
        '\ufeff---\r\nDescription: "Ship: now"\r\n---\r\n',
        "---\ndescription: >-\n  Ship:\n\n  now\nhooks:\n  description: other\n---\n",
        "---\nname: a\n---\n\n# Ship: now\nBody",
        "Ship: now",
    ],
)
def test_a_description_is_read_however_it_is_written(tmp_path, text):
    write(tmp_path, {"a.md": text})
    assert read_definition(tmp_path / "a.md")["description"] == "Ship: now"


def test_claude_code_has_what_is_installed_and_enabled(tmp_path):
    plugins = {f"{name}@m": [{"installPath": str(tmp_path / name)}] for name in ("on", "off", "theirs")}
    plugins["theirs@m"][0]["projectPath"] = "/elsewhere"
    files = {
        "home/commands/git/push.md": "",
        "home/skills/a/SKILL.md": "---\nname: tidy\n---\n",
        "home/skills/a/notes.md": "",
        "home/skills/b/SKILL.md": "---\nuser-invocable: False\n---\n",
        "home/plugins/installed_plugins.json": json.dumps({"plugins": plugins}),
        "home/settings.json": json.dumps({"enabledPlugins": dict.fromkeys(plugins, True)}),
        "shop/.git": "",
        "shop/.claude/settings.json": "{broken",
        "shop/.claude/settings.local.json": '{"enabledPlugins": {"off@m": false}}',
        "shop/.claude/commands/test.md": "",
        "shop/web/.claude/agents/a.md": "---\nname: critic\n---\n",
        ".claude/commands/above.md": "",
        "on/.claude-plugin/plugin.json": '{"commands": ["./extra/more.md"]}',
        "on/extra/more.md": "",
    }
    write(tmp_path, files | {f"{name}/commands/go.md": "" for name in ("on", "off", "theirs")})
    places = tmp_path / "home", tmp_path / "shop/web"
    assert installed(ClaudeCatalogue().commands(*places)) == {
        "/test": "project",
        "/tidy": "user",
        "/git:push": "user",
        "/on:go": "on",
        "/on:more": "on",
    }
    assert installed(ClaudeCatalogue().subagents(*places)) == {'@"critic (agent)"': "project"}


def test_codex_has_the_skills_that_are_not_turned_off(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folders = ["home/skills/a", "home/skills/off", ".agents/skills/b", "shop/.codex/skills/c"]
    write(tmp_path, {f"{each}/SKILL.md": "" for each in [*folders, "home/plugins/cache/m/p/1/skills/d"]})
    rule = f'[[skills.config]]\npath = "{tmp_path}/home/skills/off/SKILL.md"\nenabled = false'
    write(tmp_path, {"home/config.toml": f'[plugins."p@m"]\nenabled = true\n{rule}'})
    found = CodexCatalogue().commands(tmp_path / "home", tmp_path / "shop")
    assert installed(found) == {"$a": "user", "$b": "user", "$c": "project", "$p:d": "p"}


def test_paths_are_ranked_by_name_and_then_by_depth():
    paths = ["cart/a.py", "src/Cart.py", "src/go_cart.py", "cart/", "b.py", "^[x]-"]
    assert best_paths(paths, "cart") == ["cart/", "src/Cart.py", "src/go_cart.py", "cart/a.py"]
    assert best_paths(paths, "sgc") == ["src/go_cart.py"]
    assert best_paths(paths, "^]-") == ["^[x]-"]


def test_a_walk_leaves_out_what_is_not_the_projects_own(tmp_path):
    write(tmp_path, dict.fromkeys(["a", "src/b", "node_modules/c", ".cache/d"], ""))
    (tmp_path / "loop").symlink_to(".")
    assert sorted(walk(tmp_path)) == ["a", "loop", "src/b"]


def test_without_the_extra_dictation_says_how_to_add_it(monkeypatch):
    monkeypatch.setattr(dictation, "find_spec", lambda name: None)
    with pytest.raises(Refusal, match=r"farpane\[voice\]"):
        anyio.run(dictation.transcribe, b"", "base.en")
