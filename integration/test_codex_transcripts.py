"""Rollouts on real file events, written by the tests and by the real Codex."""

import threading
import time

import pytest

from farpane.agents.codex.transcript import CodexTranscripts, read_header, thread_of
from farpane.agents.transcripts import Change, Code
from farpane.conversations import follower
from integration.rig.library import open_library
from integration.rig.responses_api import Error, gate, patch, plan, question, reasoning, shell, text
from integration.rig.waiting import wait
from tests.codex_transcript.kit import Rollout, meta, name, user, uuid
from tests.conversations.kit import jsonl


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "SEEK_SECONDS", 600)  # so that only events can find a file
    with open_library(CodexTranscripts(), tmp_path) as library:
        yield library


def write_today(home, file, data):
    folder = home / time.strftime("sessions/%Y/%m/%d")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_bytes(data)


@pytest.mark.parametrize("present", [".", "sessions", "sessions/%Y", "sessions/%Y/%m", "sessions/%Y/%m/%d"])
def test_a_rollout_is_noticed_in_a_folder_that_may_not_exist_yet(library, tmp_path, present):
    (tmp_path / time.strftime(present)).mkdir(parents=True, exist_ok=True)
    attachment = library.attach(tmp_path, uuid(1))
    watcher, mark = library.watch(uuid(1)), attachment.mark()
    write_today(tmp_path, name(uuid(1)), jsonl(meta(uuid(1)), user("a")))
    watcher.wait_for(["a"])
    assert [prompt.text for prompt in library.call(attachment.prompts, mark)] == ["a"]


def test_an_old_threads_rewind_is_noticed_in_a_new_days_folder(library, tmp_path):
    kept = jsonl(meta(Rollout.id), user("a"))
    (tmp_path / "sessions/2020/01/01").mkdir(parents=True)
    (tmp_path / "sessions/2020/01/01" / name(Rollout.id)).write_bytes(kept + jsonl(user("b")))
    watcher = library.watch(Rollout.id)
    assert watcher.shown() == ["a", "b"]
    write_today(
        tmp_path, name(Rollout.id, uuid(2)), jsonl(meta(Rollout.id, Rollout.id, len(kept)), user("c"))
    )
    watcher.wait_for(["a", "c"])


class Live:
    """The real Codex, attached and watched from its first turn, "one"."""

    def __init__(self, library, codex, *args):
        self.library, self.codex, self.pane = library, codex, codex.launch("shop", *args)
        self.pane.send("one")
        self.follow(wait(codex.rollouts, "a rollout")[0])
        self.watcher.wait_for(["one", "Done."])
        self.wait_turns(1)

    def follow(self, rollout):
        self.id = thread_of(rollout)
        self.attachment = self.library.attach(self.codex.home, self.id)
        self.watcher = self.library.watch(self.id)

    def wait_turns(self, count):
        def ended():
            return sum(
                r["payload"].get("type") in ("task_complete", "turn_aborted") for r in self.codex.records()
            )

        self.pane.wait(lambda: ended() == count and not self.is_busy(), f"{count} turns to end")

    def is_busy(self):
        return not self.pane.title()[0].isalpha() or "esc to interrupt" in self.pane.screen()

    def prompts(self, since):
        return [(each.kind, each.text) for each in self.library.call(self.attachment.prompts, since)]

    def open_calls(self):
        return self.library.call(self.attachment.open_calls)


@pytest.fixture
def live(library, codex):
    return Live(library, codex)


@pytest.mark.parametrize("direct", [False, True], ids=["from a script", "directly"])
def test_real_approvals_are_open_until_answered(library, codex, direct):
    if direct:
        notice = '\n[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n'
        codex.config_file.write_text(codex.config_file.read_text() + notice)
    live = Live(library, codex, *["-m", "gpt-5.5"] * direct)
    command = "printf '%s\\n' \"é 🛒\" | tee a.txt"
    steps = [reasoning("Hm."), shell(command)], [patch("*** Add File: b.txt\n+hello")], [shell("touch c")]
    codex.api.script("make", *steps)
    live.pane.send("make")
    for states, asked, part, key in [
        (["running"], "tee a.txt", Code(command, "bash"), "y"),
        (["done", "running"], "following edits", Change("", "hello\n", 1), "y"),
        (["done", "done", "running"], "$ touch c", Code("touch c", "bash"), "n"),
    ]:
        live.watcher.wait_states(states)
        live.pane.wait(
            lambda asked=asked: asked in live.pane.screen() and "1. Yes" in live.pane.screen(), asked
        )
        [call] = live.open_calls()
        assert part in call.parts
        live.pane.keys(key)
    live.watcher.wait_states(["done", "done", "declined"])
    live.watcher.wait_for(["Interrupted"], "notice")
    assert live.watcher.shown("thinking") == ["Thinking Hm."]
    assert live.watcher.shown("tool")[0].endswith("é 🛒")
    assert live.open_calls() == []
    assert any(record["payload"].get("name") == "exec" for record in codex.records()) != direct
    assert live.library.page(live.id).items == list(live.watcher.items.values())


def test_a_real_steer_an_interruption_and_an_error(live, codex):
    never = threading.Event()
    codex.api.script("work", [gate(never)])
    codex.api.script("fail", Error(400, "invalid_request_error", "Not today."))
    mark = live.attachment.mark()
    for count, prompt in enumerate(["work", "work harder"], 1):
        live.pane.send(prompt)
        wait(lambda count=count: len(live.prompts(mark)) == count, prompt)
    live.pane.keys("Escape")
    live.wait_turns(2)
    live.pane.send("fail")
    live.watcher.wait_for(["one", "Done.", "work", "work harder", "Interrupted", "fail", "Not today."])


def test_a_real_question_and_plan(live, codex):
    codex.api.script(
        "design", [question("Which store?", "Files", "SQLite")], [plan("# Use it\n\n1. Add it.")]
    )
    live.pane.keys("BTab")
    live.pane.wait_text("Plan mode")
    live.pane.send("design")
    live.pane.wait_text("2. SQLite")
    live.pane.keys("2")
    live.pane.wait_text("Implement this plan?")
    wait(lambda: [(call.kind, call.subject) for call in live.open_calls()] == [("plan", "Use it")])
    assert live.watcher.shown("tool")[0].endswith("Which store? SQLite")
    live.pane.keys("1")
    live.watcher.wait_states(["done", "done"])


@pytest.mark.parametrize("kept", [[], ["one"]])
def test_a_real_rewind_resets_watchers_and_keeps_marks(live, kept):
    if kept:
        live.pane.send("two")
        live.wait_turns(2)
    mark = live.attachment.mark()
    live.pane.keys("Escape")
    live.pane.wait_text("esc again")
    live.pane.keys("Escape")
    live.pane.wait_text("↵ rewind")
    live.pane.keys("Enter")
    live.watcher.wait_for(kept, "user")
    live.pane.wait_text(f"─\n› {'two' if kept else 'one'}")
    live.pane.send(" again")
    again = "two again" if kept else "one again"
    live.watcher.wait_for([*kept, again], "user")
    assert live.prompts(mark) == [("taken", again)]
    assert any(change.reset for change in live.watcher.changes)


@pytest.mark.parametrize(("command", "inherited"), [("/fork", ["one"]), ("/new", [])])
def test_a_real_fork_or_new_thread_is_another_conversation(live, codex, command, inherited):
    first = live.watcher
    live.pane.send(command)
    if inherited:
        live.pane.wait_text("Fork created")
    else:
        live.pane.wait_gone("› one")
    live.pane.paste("two")
    live.pane.wait_text("› two")
    # While the thread opens, the composer takes text and drops Enter.
    live.pane.wait(lambda: codex.prompts() == ["one", "two"] or live.pane.keys("Enter"), "Enter to be taken")
    [rollout] = [path for path in codex.rollouts() if thread_of(path) != live.id]
    live.follow(rollout)
    live.watcher.wait_for([*inherited, "two"], "user")
    assert live.prompts(0) == [("taken", "two")]
    assert first.shown("user") == ["one"]
    header = read_header(rollout)
    assert (header.id, header.cwd) == (live.id, str(live.pane.cwd))


def test_real_compaction_and_a_shell_command_keep_the_earlier_turns(live, codex):
    codex.api.script("two", [text("Still here.")])
    for turns, typed in enumerate(["/compact", "!echo hi", "two"], 2):
        live.pane.send(typed)
        live.wait_turns(turns)
    live.watcher.wait_for(["one", "Done.", "Conversation compacted", "!echo hi", "hi", "two", "Still here."])
    summary = live.attachment.summary
    assert summary.model
    assert summary.context_tokens < summary.context_window
