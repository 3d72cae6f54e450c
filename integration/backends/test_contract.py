"""What every backend must do."""

import contextlib
import random
import sys
from typing import get_args

import anyio
import psutil
import pytest
from msgspec.structs import replace

from farpane.wire.screens import KeyName
from farpane_backends.protocol import Guard, NotRunning, PaneGone, ScreenChanged
from integration.rig.waiting import until, wait

pytestmark = pytest.mark.anyio


def bracketed(text):
    return b"\x1b[200~" + text.replace("\n", "\r").encode() + b"\x1b[201~"


def stop(desk):
    desk.kill_herdr() if desk.backend == "herdr" else desk.kill_tmux()


async def terminals(backend):
    return {pane.terminal for pane in await backend.panes()}


async def test_no_server_is_an_error_and_not_an_empty_list(backend, desk):
    stop(desk)
    with pytest.raises(NotRunning):
        await backend.panes()


async def test_captures_text_with_its_styles(backend, record):
    recording = await record("plain \x1b[2mdim\x1b[0m 購物車")
    capture = await backend.capture(recording.pane)
    assert "\x1b[2mdim" in capture.ansi
    assert "購物車" in capture.ansi
    assert capture.hindrance is None


async def test_a_capture_tells_the_width_the_title_and_the_program(backend, record):
    recording = await record("\x1b]2;✳ a title\x07first", size=(57, 20))
    await until(lambda: backend.capture(recording.pane), lambda capture: capture.title == "✳ a title")
    capture = await backend.capture(recording.pane)
    assert capture.ansi.split("\n") == ["first", "last line", *[""] * 18]
    assert capture.columns == 57
    assert capture.foreground.lower().startswith("python")
    assert recording.pane.pid == recording.at_desk.pid


async def test_captures_only_the_last_screenful(backend, record):
    recording = await record("\n".join(f"row {n}" for n in range(100)), size=(80, 20))
    rows = (await backend.capture(recording.pane)).ansi.split("\n")
    assert rows == [*(f"row {n}" for n in range(81, 100)), "last line"]


async def test_a_silent_pane_keeps_its_revision_until_it_prints(backend, desk):
    at_desk = desk.open("cat")

    async def revision():
        return next(pane.revision for pane in await backend.panes() if pane.id == at_desk.id)

    silent = await until(revision, lambda now: now is not None)
    at_desk.type("printed\n")
    await until(revision, lambda now: now != silent, seconds=3)


@pytest.mark.parametrize(
    "text",
    ["run tests;", "- item", "-n", "C-c", "Enter", "#{pane_id} $(echo x)", "a\nb", "🛒 é", "x" * 50_000],
    ids=lambda text: text[:12],
)
async def test_text_arrives_unchanged_as_a_paste(backend, record, text):
    recording = await record()
    await backend.write(recording.pane, await recording.guard(), [text], [])
    assert recording.received() == bracketed(text)


async def test_many_pastes_arrive_in_order_before_the_keys(backend, record):
    recording = await record()
    pastes = [f"part {n}".ljust(400, "é") for n in range(1500)]
    await backend.write(recording.pane, await recording.guard(), pastes, ["enter"])
    assert recording.received() == b"".join(map(bracketed, pastes)) + b"\r"


async def test_presses_named_keys(backend, record):
    recording = await record()
    keys = [
        "1",
        "s",
        "tab",
        "shift+tab",
        "ctrl+s",
        "up",
        "ctrl+end",
        "space",
        "backspace",
        "pageup",
        "escape",
    ]
    await backend.write(recording.pane, await recording.guard(), [], keys)
    assert recording.received() == b"1s\t\x1b[Z\x13\x1b[A\x1b[1;5F \x7f\x1b[5~\x1b"


async def test_presses_every_key_that_a_phone_can_ask_for(backend, record):
    recording = await record()
    guard, keys = await recording.guard(), get_args(KeyName)
    for key in keys:
        await backend.write(recording.pane, guard, [], [key, "z"])
    sent = recording.received().split(b"z")[:-1]
    assert len(set(filter(None, sent))) == len(keys)


@pytest.mark.parametrize(
    "seen", ["rm -rf build", "rm -rf build.", "rm -rf", "rm -rf build/ x", "删除 build/"]
)
async def test_writes_nothing_when_a_guarded_row_differs(backend, record, seen):
    recording = await record("rm -rf build/")
    guard = await recording.guard()
    with pytest.raises(ScreenChanged):
        await backend.write(recording.pane, replace(guard, lines=[seen, *guard.lines[1:]]), ["text"], ["1"])
    assert recording.received() == b""


async def test_writes_nothing_when_another_program_has_the_terminal(backend, record):
    recording = await record()
    with pytest.raises(ScreenChanged):
        await backend.write(recording.pane, replace(await recording.guard(), foreground="claude"), [], ["1"])
    assert recording.received() == b""


async def test_any_screen_text_can_be_guarded_and_stays_text(backend, record, desk):
    rng = random.Random(1)
    words = [*"#,{}()[]\\*?^$.|+;:'\"%~/ ", "#{", "##", "%s", "é", "漢", "❯\xa0", "─", "word"]
    lines = ["".join(rng.choices(words, k=rng.randint(0, 18))) for _ in range(36)]
    recording = await record("\n".join([*lines, f"#(touch {desk.home}/ran)"]))
    await backend.write(recording.pane, await recording.guard(), [], ["1"])
    assert recording.received() == b"1"
    assert not (desk.home / "ran").exists()


async def test_a_gone_pane_is_an_error_and_spares_the_others(backend, record):
    first, gone, last = [await record(name) for name in ("first", "gone", "third")]
    guard = await gone.guard()
    gone.at_desk.close()
    seen = {}

    async def capture(name, recording):
        try:
            seen[name] = name in (await backend.capture(recording.pane)).ansi
        except PaneGone:
            seen[name] = "gone"

    async with anyio.create_task_group() as tasks:
        for name, recording in {"first": first, "gone": gone, "third": last}.items():
            tasks.start_soon(capture, name, recording)
    assert seen == {"first": True, "gone": "gone", "third": True}
    with pytest.raises(PaneGone):
        await backend.write(gone.pane, guard, ["text"], ["enter"])
    assert first.received() == last.received() == b""


async def test_a_new_terminal_under_an_old_id_is_another_pane(backend, record, desk):
    old = await record()
    guard = await old.guard()
    stop(desk)
    if desk.backend == "herdr":
        desk.start_herdr()
    new = await record()
    assert new.pane.id == old.pane.id
    with pytest.raises(PaneGone):
        await backend.write(old.pane, guard, [], ["1"])
    await backend.close(old.pane)
    assert new.received() == b""


async def test_opens_a_pane_whose_folder_and_arguments_stay_text(backend, desk):
    desk.open()  # so that the server is running, with the desk's environment
    folder = desk.folder("a b;$(touch ran)'\"#{pane_id}`;")
    words = ["", "two words", "$HOME", "*", "it's", "a\nb", "#{pane_id}", ";", "\\", "é!"]
    script = "import sys; open('told', 'w').write(repr(sys.argv[1:])); print('ready'); input()"
    pane = await backend.open(folder, [sys.executable, "-c", script, *words])
    capture = await until(lambda: backend.capture(pane), lambda capture: "ready" in capture.ansi)
    assert (folder / "told").read_text() == repr(words)
    assert psutil.Process(pane.pid).cmdline()[-1] == words[-1]
    assert pane.terminal in await terminals(backend)
    await backend.write(pane, Guard(capture.foreground), [], ["enter"])
    await until(lambda: terminals(backend), lambda left: pane.terminal not in left)


async def test_nothing_runs_when_the_folder_is_missing(backend, desk):
    desk.open()
    before = await terminals(backend)
    with contextlib.suppress(PaneGone):
        await backend.open(desk.home / "missing", ["touch", str(desk.home / "ran")])
    await until(lambda: terminals(backend), lambda left: left == before)
    assert not (desk.home / "ran").exists()


async def test_closing_a_pane_ends_its_program_and_no_other(backend, record):
    closed, kept = await record(), await record()
    process = psutil.Process(closed.pane.pid)
    await backend.close(closed.pane)
    await backend.close(closed.pane)
    wait(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE, "the program to end")
    assert closed.pane.terminal not in await terminals(backend)
    assert kept.received() == b""


async def test_following_returns_at_once_or_tells_of_a_new_pane(backend, desk):
    told = anyio.Event()

    async def follow():
        await backend.follow(lambda terminal: terminal is None and opened and told.set())
        told.set()

    opened = None
    with anyio.fail_after(30):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(follow)
            await anyio.wait_all_tasks_blocked()
            opened = desk.open()
            await told.wait()
            tasks.cancel_scope.cancel()
    assert opened.id in [pane.id for pane in await backend.panes()]
