import json
from pathlib import Path

import pytest

from farpane.hosting.checkup import TRIED, agents, backends, bindings, push


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FARPANE_HERDR_SOCKETS", "")

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


def levels(findings):
    return [each.level for each in findings]


def test_a_machine_with_no_multiplexer_or_agent_fails(install):
    assert levels([*backends([]), *agents()]) == ["FAIL", "FAIL"]


@pytest.mark.parametrize(("version", "level"), [("3.1c", "FAIL"), ("3.10", "ok"), ("next-3.6", "ok")])
def test_tmux_must_be_recent(install, version, level):
    install("tmux", f"echo tmux {version}")
    assert levels(backends([])) == [level]


def test_an_agent_that_cannot_run_fails_in_its_own_words(install):
    install("claude", "echo 'node: not found' >&2; exit 127")
    install("codex", f"echo codex-cli {TRIED['codex']}")
    claude, codex = agents()
    assert (claude.level, codex.level) == ("FAIL", "ok")
    assert "node: not found" in claude.text


def test_an_unbound_session_says_why():
    session = {"id": "ab", "project": "shop", "pane": "%1", "status": "idle", "identifiable": False}
    [finding] = bindings([session | {"conversation": None, "note": "No evidence."}])
    assert "No evidence. Look at it with `farpane attach ab`" in finding.text


def test_a_refused_push_fails_with_the_reason():
    outcome = {"state": "refused", "message": "BadJwtToken."}
    [finding] = push([{"name": "iPhone", "subscribed": True, "outcome": outcome}])
    assert (finding.level, "BadJwtToken" in finding.text) == ("FAIL", True)


def test_doctor_names_the_versions_that_the_tests_run():
    pinned = json.loads((Path(__file__).parents[2] / "integration/agents/package.json").read_text())
    assert all(f'"{version}"' in json.dumps(pinned) for version in TRIED.values())
