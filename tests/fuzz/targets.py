"""What must hold for any input. A check raises where it does not."""

import asyncio
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import asdict

from farpane.access.devices import Device
from farpane.agents.registry import AGENTS
from farpane.history.homes import Home
from farpane.history.outline import TITLE_LENGTH, read_outline
from farpane.machines.addresses import Address
from farpane.machines.mirror import Mirror
from farpane.machines.scope import Scope, host_in, ids_in, outward
from farpane.refusal import Refusal
from farpane.server.calls import METHODS, Call, Method
from farpane.server.rpc import Dispatcher
from farpane.server.watches import PostWatcher
from farpane.sessions.sheet import sheet
from farpane.terminal.screen import parse
from tests.codex_transcript.kit import Rollout
from tests.conversations.kit import Client, Transcript
from tests.fuzz import mutations, seeds
from tests.render.kit import Inert

SCOPE = Scope(Address("desk", "me@desk.test", "farpane"))
LONGEST_PLAN = 5000  # steps


class Target(NamedTuple):
    check: Callable
    seeds: Callable
    mutate: Callable


def check_ansi(data):
    text = data.decode(errors="replace")
    screen = parse(text)
    assert len(screen.lines) == text.count("\n") + 1
    for line in screen.lines:
        assert len(line.styles) >= len(line.text)
        assert not re.search(r"[\x00-\x1f\x7f]| \Z", line.text)
    for colour in {side for line in screen.lines for style in line.styles for side in (style.fg, style.bg)}:
        assert colour in (None, *range(256)) or re.fullmatch("#[0-9a-f]{6}", colour)
    plain = [line.text for line in screen.lines]
    assert [line.text for line in parse("\n".join(plain)).lines] == plain


def check_screen(agent, data):
    for columns in (None, 40):  # a resize can fall between the drawing and the capture
        screen = parse(data.decode(errors="replace"), columns)
        reading = agent.read(screen)
        assert set(reading.rows) <= set(range(len(screen.lines)))
        assert reading.status != "idle" or reading.composer
        _follow(agent.interrupt(reading), reading)
        if reading.composer:
            agent.type_message("hi").until(reading)
            _follow(agent.submit(reading, reading.composer.draft or "hi", steer=True, fresh=False), reading)
        if reading.dialog:
            _check_dialog(agent, reading)


def _check_dialog(agent, reading):
    dialog = reading.dialog
    assert reading.status == "blocked"
    assert reading.rows, "no row would guard a key"
    assert len(dialog.fingerprint[1]) == len(dialog.choices), "two options have one id"
    _check_wire(sheet("d", dialog, agent.asked_call(dialog, [])))
    for choice in dialog.choices[:12]:
        assert [each.digit for each in dialog.choices].count(choice.digit) == 1 or choice.digit is None
        for text in (None, "why") if choice.option.text != "none" else (None,):
            steps = _follow(agent.answer(dialog, choice, text), reading)
            if any("enter" in step.keys for step in steps):
                selected = dialog.choice_at(dialog.selected)
                assert selected.option.label == choice.option.label, "Enter would take another option"


def _follow(plan, reading):
    """The steps that a plan takes while the screen never changes."""
    steps = []
    with suppress(StopIteration, Refusal):
        steps.append(next(plan))
        while len(steps) < LONGEST_PLAN:
            for test in filter(None, (steps[-1].until, steps[-1].given)):
                test(reading)
            steps.append(plan.send(reading))
    assert len(steps) < LONGEST_PLAN
    return steps


def check_transcript(agent, kind, data):
    middle = data.rfind(b"\n", 0, len(data) // 2) + 1
    with tempfile.TemporaryDirectory() as folder:
        transcript = kind(Path(folder), data[:middle])
        client = Client(transcript.open())
        transcript.append(data[middle:])
        items = transcript.items()
        assert client.follow() == items
        assert len({item.id for item in items}) == len(items)
        tail = transcript.open(digest=True)
        for item in items:
            _check_wire(item)
        for item in islice((item for item in items if item.kind == "tool" or 'class="more"' in item.html), 3):
            _check_wire(tail.whole_item(item.id))
        msgspec.json.encode([tail.prompts(0), tail.open_calls()])
        _check_wire(tail.digest.summary)
        if outline := read_outline(Home.of(agent, transcript.home), transcript.id, transcript.path):
            assert re.fullmatch(f".{{1,{TITLE_LENGTH + 1}}}", outline.title())
            msgspec.json.encode(outline)


async def _echo(call, params):
    ids_in(params)
    return outward(params)


DISPATCHER = Dispatcher({name: Method(_echo, each.params, each.params) for name, each in METHODS.items()})


def check_rpc(frame):
    call = Call(None, PostWatcher(), Device("1", "command line", "local", 0))
    if (answer := asyncio.run(DISPATCHER.answer(frame, call))) is None:
        return
    assert b"\n" not in answer
    responses = msgspec.json.decode(answer)
    for response in responses if isinstance(responses, list) else [responses]:
        assert set(response) in ({"jsonrpc", "id", "result"}, {"jsonrpc", "id", "error"})
        if error := response.get("error"):
            assert error["data"]["reason"] != "internal"
            assert len(error["message"]) < 1000


def check_machine(data):
    try:
        named = msgspec.json.decode(data, type=dict[str, Raw])
        sent = [
            msgspec.json.decode(named[name], type=seeds.SENT[name]) for name in named if name in seeds.SENT
        ]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):  # the link ends on these
        return
    mirror = Mirror([], _check_wire)
    for news in map(SCOPE.inward, sent):
        _check_wire(news)
        assert all(host_in(id) == "desk" for id in _texts(news, "session", "conversation"))
        mirror.take(news)
    mirror.go_stale(0)
    assert not any(session.dialog for session in mirror.sessions.values())


def _check_wire(value):
    """A client, or another machine's Farpane, can read it, and any HTML in it is inert."""
    encoded = msgspec.json.encode(value)
    assert msgspec.json.encode(msgspec.json.decode(encoded, type=type(value))) == encoded
    for html in _texts(value, "html"):
        Inert(html)


def _texts(value, *names):
    """Those in fields with these names, at any depth."""
    if isinstance(value, Struct):
        fields = asdict(value)
        yield from (fields[name] for name in names if isinstance(fields.get(name), str))
        value = list(fields.values())
    for each in value if isinstance(value, list | tuple) else ():
        yield from _texts(each, *names)


def _of_agent(name, kind):
    agent = AGENTS[name]
    return {
        f"{name}-screen": Target(
            partial(check_screen, agent), partial(seeds.screens, name), mutations.screen
        ),
        f"{name}-transcript": Target(
            partial(check_transcript, agent, kind), partial(seeds.transcripts, name), mutations.json_lines
        ),
    }


TARGETS = {
    "ansi": Target(check_ansi, partial(seeds.screens, "*"), mutations.screen),
    **_of_agent("claude", Transcript),
    **_of_agent("codex", Rollout),
    "rpc": Target(check_rpc, seeds.requests, mutations.json_value),
    "machine": Target(check_machine, seeds.answers, mutations.json_value),
}
