"""Conversations on real file events, written by the tests and by the real Claude Code."""

import threading

import pytest

from farpane.agents.claude.transcript import ClaudeTranscripts
from farpane.conversations import follower
from farpane.files import FileEvents
from farpane.refusal import Refusal
from integration.rig.library import open_library
from integration.rig.messages_api import gate, text, tool
from integration.rig.waiting import wait
from tests.conversations.kit import Transcript, jsonl, reply, user


@pytest.fixture
def library(tmp_path):
    with open_library(ClaudeTranscripts(), tmp_path) as library:
        yield library


@pytest.mark.parametrize("conversation", ["other", "", "*", "../shop/c", "c\0", "c\n", "x" * 300])
def test_an_unknown_or_malformed_id_is_refused(library, tmp_path, conversation):
    Transcript(tmp_path, jsonl(user("a")))
    with pytest.raises(Refusal) as refused:
        library.page(conversation)
    assert refused.value.reason == "unknown_conversation"


def test_appends_that_raise_no_event_are_followed_under_fsevents(library, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "FSEVENTS", True)
    monkeypatch.setattr(FileEvents, "watch", lambda *_: lambda: None)
    transcript = Transcript(tmp_path)
    watcher = library.watch()
    for count in (1, 2, 3):
        transcript.append(jsonl(user("more")))
        watcher.wait_for(["more"] * count)


def test_watching_while_it_is_written_has_no_gap_or_repeat(library, tmp_path):
    transcript = Transcript(tmp_path)
    watchers = []
    writer = threading.Thread(target=lambda: [transcript.append(jsonl(user(str(n)))) for n in range(2000)])
    writer.start()
    while writer.is_alive() and len(watchers) < 20:
        watchers.append(library.watch())
    writer.join()
    for watcher in watchers:
        wait(lambda watcher=watcher: watcher.shown()[-1:] == ["1999"])
        numbers = list(map(int, watcher.shown()))
        assert numbers == list(range(numbers[0], 2000))
        heard = [item.id for change in watcher.changes for item in change.items]
        assert len(heard) == len(set(heard))


def test_a_cancelled_watch_hears_no_more(library, tmp_path):
    transcript = Transcript(tmp_path)
    cancelled, kept = library.watch(), library.watch()
    library.call(cancelled.cancel)
    transcript.append(jsonl(user("a")))
    kept.wait_for(["a"])
    assert cancelled.changes == []


@pytest.mark.parametrize("present", [".", "own/projects", "own/projects/shop"])
def test_a_sessions_file_is_followed_from_when_it_appears_in_its_own_home(library, tmp_path, present):
    Transcript(tmp_path, jsonl(user("from the default home")))
    (tmp_path / present).mkdir(parents=True, exist_ok=True)
    changed = threading.Event()
    attachment = library.attach(tmp_path / "own", on_change=changed.set)
    watcher = library.watch()
    assert (attachment.exists, attachment.mark(), watcher.shown()) == (False, 0, [])
    transcript = Transcript(tmp_path / "own", jsonl(user("a")))
    watcher.wait_for(["a"])
    wait(lambda: attachment.summary.last_line == "a" and changed.is_set())
    assert (attachment.exists, attachment.mark()) == (True, transcript.path.stat().st_size)


def test_the_sessions_cwd_narrows_the_watch_to_one_folder(library, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "SEEK_SECONDS", 600)
    for number in range(200):
        (tmp_path / f"projects/other-{number}").mkdir(parents=True)
    before = threading.active_count()
    library.attach(tmp_path, cwd="/srv/my_app.v2")
    watcher = library.watch()
    (tmp_path / "projects/-srv-my-app-v2").mkdir()
    (tmp_path / "projects/-srv-my-app-v2/c.jsonl").write_bytes(jsonl(user("a")))
    watcher.wait_for(["a"])
    assert threading.active_count() < before + 20


def test_a_file_is_found_even_where_the_cwd_did_not_suggest(library, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "SEEK_SECONDS", 0.05)
    (tmp_path / "projects/shop").mkdir(parents=True)
    library.attach(tmp_path, cwd="/srv/elsewhere")
    watcher = library.watch()
    Transcript(tmp_path, jsonl(user("a")))
    watcher.wait_for(["a"])


def test_a_file_is_followed_when_moved_deleted_and_made_again(library, tmp_path):
    transcript = Transcript(tmp_path, jsonl(user("a")))
    watcher = library.watch()
    (tmp_path / "projects/next").mkdir()
    transcript.path = transcript.path.rename(tmp_path / "projects/next/c.jsonl")
    for shown in (["a", "b"], ["a", "b", "c"]):
        transcript.append(jsonl(reply(shown[-1])))
        watcher.wait_for(shown)
    assert not any(change.reset for change in watcher.changes)
    transcript.path.unlink()
    watcher.wait_for([])
    Transcript(tmp_path, jsonl(user("again")))
    watcher.wait_for(["again"])


class Live:
    """The real Claude Code, attached and watched from before its first prompt."""

    def __init__(self, library, claude):
        self.library, self.pane = library, claude.launch()
        self.id = self.pane.status_file()["sessionId"]
        self.attachment = library.attach(claude.config_dir, self.id, cwd=str(self.pane.cwd))
        self.watcher = library.watch(self.id)

    def exchange(self, prompt):
        self.pane.send(prompt)
        wait(lambda: self.watcher.shown()[-2:] == [prompt, "Done."], prompt, explain=self.pane.screen)
        self.pane.wait_status("idle")

    def prompts(self, since):
        return [(each.kind, each.text) for each in self.library.call(self.attachment.prompts, since)]

    def open_calls(self):
        return self.library.call(self.attachment.open_calls)


@pytest.fixture
def live(library, claude):
    return Live(library, claude)


@pytest.mark.parametrize(("back", "kept"), [(1, ["one"]), (2, [])])
def test_a_real_rewind_hides_the_abandoned_turns(live, back, kept):
    live.exchange("one")
    live.exchange("two")
    live.pane.send("/rewind")
    live.pane.wait_text("(current)")
    for prompt in ["two", "one"][:back]:
        live.pane.keys("Up")
        live.pane.wait(lambda prompt=prompt: f" ❯ {prompt}" in live.pane.screen(), prompt)
    live.pane.keys("Enter")
    live.pane.wait_text("Restore conversation")
    live.pane.keys("Enter")
    live.pane.wait_text(f"❯\xa0{prompt}")
    live.pane.keys("C-u")
    live.exchange("three")
    assert live.watcher.shown("user") == [*kept, "three"]
    assert live.library.page(live.id).items == list(live.watcher.items.values())


def test_real_compaction_keeps_the_earlier_turns(live):
    live.exchange("one")
    live.exchange("two")
    live.pane.send("/compact")
    live.watcher.wait_for(["one", "two", "/compact"], "user")
    live.pane.wait_status("idle")
    live.exchange("three")
    assert live.watcher.shown("user") == ["one", "two", "/compact", "three"]
    assert live.watcher.shown("notice")[0] == "Conversation compacted"


def test_a_real_change_of_folder_is_followed(live, claude):
    live.exchange("one")
    before, mark, folder = live.pane.transcript(), live.attachment.mark(), claude.desk.folder("shop/src")
    live.pane.send(f"/cd {folder}")
    live.pane.wait(lambda: live.pane.transcript() not in (before, None), "the transcript to move")
    live.exchange("two")
    assert live.watcher.shown("user") == ["one", f"/cd {folder}", "two"]
    assert live.prompts(mark) == [("command", f"/cd {folder}"), ("taken", "two")]


def test_a_real_queued_message_shows_once(live, claude):
    release = threading.Event()
    claude.api.script("work", [gate(release), tool("Bash", command="ls")], [text("Worked.")])
    live.pane.send("work")
    live.watcher.wait_for(["work"])
    mark = live.attachment.mark()
    live.pane.send("and this")
    wait(lambda: live.prompts(mark) == [("queued", "and this")])
    release.set()
    wait(lambda: live.watcher.shown("assistant"))
    assert live.watcher.shown("user") == ["work", "and this"]
    assert live.prompts(mark) == [("queued", "and this"), ("taken", "and this")]


def test_a_real_interruption_ends_the_open_call(live, claude):
    claude.api.script("make", [tool("Bash", command="touch a.txt")])
    live.pane.send("make")
    live.watcher.wait_states(["running"])
    assert [call.input["command"] for call in live.open_calls()] == ["touch a.txt"]
    live.pane.wait_text("Do you want")
    live.pane.wait(lambda: live.pane.keys("Escape") or live.attachment.results, "Esc to be taken")
    live.watcher.wait_for(["Interrupted"], "notice")
    live.watcher.wait_states(["declined"])
    assert live.open_calls() == []


def test_a_real_subagents_call_is_open_while_it_asks(live, claude):
    delegate = tool("Agent", description="Check", prompt="count the stock", subagent_type="general-purpose")
    claude.api.script("delegate", [delegate], [text("On it.")])
    claude.api.script("count the stock", [tool("Bash", command="touch stock.txt")])
    live.pane.send("delegate")
    live.pane.wait_text("Do you want")
    wait(lambda: [(call.name, call.subagent) for call in live.open_calls()] == [("Bash", "general-purpose")])


def test_a_real_custom_command_and_an_unknown_one_are_told_apart(library, claude):
    (claude.config_dir / "commands").mkdir()
    (claude.config_dir / "commands/greet.md").write_text("Greet $ARGUMENTS")
    live = Live(library, claude)
    live.pane.send("/greet the shop")
    live.watcher.wait_for(["/greet the shop", "Done."])
    live.pane.wait_status("idle")
    live.pane.send("/nosuch thing")
    wait(lambda: live.prompts(0) == [("command", "/greet the shop"), ("rejected", "/nosuch")])
