"""What every backend must do."""

import random

import anyio
import pytest
from msgspec.structs import replace

from farpane_backends.protocol import NotRunning, PaneGone, ScreenChanged

pytestmark = pytest.mark.anyio


def bracketed(text):
    return b"\x1b[200~" + text.replace("\n", "\r").encode() + b"\x1b[201~"


async def test_no_server_is_an_error_and_not_an_empty_list(backend):
    with pytest.raises(NotRunning):
        await backend.panes()


async def test_captures_text_with_its_styles(backend, record):
    recording = await record("plain \x1b[2mdim\x1b[0m 購物車")
    capture = await backend.capture(recording.pane)
    assert "\x1b[2mdim" in capture.ansi
    assert "購物車" in capture.ansi
    assert capture.hindrance is None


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
    pastes = [f"part {n}" for n in range(150)]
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
    desk.kill_tmux()
    new = await record()
    assert new.pane.id == old.pane.id
    with pytest.raises(PaneGone):
        await backend.write(old.pane, guard, [], ["1"])
    assert new.received() == b""
