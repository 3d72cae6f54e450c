import random
import shlex
from html.parser import HTMLParser

import msgspec
import pytest

import farpane.server.methods  # noqa: F401 (importing registers them)
from farpane.agents.transcripts import Change, Code, Fields, Message, Notice, Reply, ToolCall, ToolResult
from farpane.machines.addresses import Address
from farpane.machines.scope import Scope, host_in, ids_in, outward
from farpane.render import media
from farpane.server.calls import METHODS
from farpane.wire.composing import Uploaded
from farpane.wire.conversations import Item, Page
from farpane.wire.messages import SendParams
from farpane.wire.sessions import Session, SessionChanged
from farpane.wire.starting import StartParams
from tests.conversations.kit import RECORDED, Transcript, render

SCOPE = Scope(Address("desk", "me@desk.test", "farpane"))
SESSION = Session("s", "claude", "Claude Code", "tmux", "%1", "/shop", "shop", "", "idle", 0, "c", None)
MARKDOWN = (
    "# a\n## b\n### c\n#### d\n##### e\n###### f\n> *g* **h** ~~i~~ `j` [k](https://l)  \nm\n\n---\n3. n\n\n"
    "- [x] o\n- [ ] p\n\n|q|r|s|\n|:-|:-:|-:|\n|1|2|3|\n\n"
    "```python\nif a: b('c')  # d\n```\n![t](u.png) [v](w.mp4)"
)


class Outline(HTMLParser):
    """Tags, attributes and text, less what names a machine or is added to every link."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        kept = {name: value or "" for name, value in attrs if name not in ("rel", "target")}
        self.parts.append((tag, {k: v.replace("desk%3A", "").removeprefix("desk:") for k, v in kept.items()}))

    def handle_data(self, data):
        self.parts.append(data)


def cleaned(html):
    return SCOPE.inward(Page([Item("1", "assistant", html)], None)).items[0].html


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_cleaning_keeps_all_of_a_recorded_conversation(path, tmp_path):
    for item in Transcript(tmp_path, path.read_bytes()).items():
        assert Outline(cleaned(item.html * 20)).parts == Outline(item.html * 20).parts


def test_cleaning_keeps_all_else_that_is_rendered():
    parts = (Code("x\n" * 99, "bash"), Fields((("a", "b"),)), Change("a\nb", "a\nc", line=3, heading="f"))
    files = [media.Attached("u", "a.txt", False, False), media.Attached("u", "a.png", True, True)]
    states = ("done", "failed", "declined", "running")
    for _, html in [
        render(Reply(MARKDOWN)),
        render(Message("a"), attached=files),
        render(Message("\n" * 100_001), whole=True),
        *(render(Notice("a", level=level)) for level in ("warning", "error")),
        *(render(ToolCall("t", "T", {}, "agent", "s", parts), ToolResult("t", each, "o")) for each in states),
    ]:
        assert Outline(cleaned(html * 20)).parts == Outline(html * 20).parts


@pytest.mark.parametrize(
    ("sent", "shown"),
    [
        ("<script>a()</script><style>b{}</style>c", "c"),
        ('<img src="x" onerror="a()">', "<img>"),
        ('<img src="https://other.test/a.png"><video src="//other.test/a"></video>', "<img><video></video>"),
        ('<img src="/media?upload=u">', '<img src="/media?upload=desk%3Au">'),
        ('<img src="/media?session=lab:s">', '<img src="/media?session=desk%3Alab%253As">'),
        ('<img src="/media?%75pload=u">', '<img src="/media?upload=desk%3Au">'),
        ('<div class="run sheet"></div>', '<div class="run"></div>'),
        ('<div data-conversation="c~t"></div>', '<div data-conversation="desk:c~t"></div>'),
        ('<p style="position:fixed" id="app" title="t" name="n">a</p>', "<p>a</p>"),
        ('<form action="/rpc"><input name="a"></form><iframe src="/"></iframe><svg onload="a()"/>', ""),
        ('<meta http-equiv="refresh" content="0;/"><base href="//other.test"><link rel="icon" href="/">', ""),
    ],
)  # fmt: skip
def test_what_the_renderer_never_writes_is_removed(sent, shown):
    assert cleaned(sent) == shown


@pytest.mark.parametrize(
    "href", ["javascript:a()", " JavaScript:a()", "/#pair=X", "#/session/s", "data:,a", "http"]
)
def test_a_link_leads_only_to_the_web_or_to_that_machines_media(href):
    assert "href" not in cleaned(f'<a href="{href}">a</a>')


@pytest.mark.parametrize("seed", range(50))
def test_any_id_belongs_to_its_host_and_goes_back_as_it_came(seed):
    theirs = "".join(random.Random(seed).choices([*":%~/ \n\x1b&=é", "lab:", "%3A", "ab12"], k=1 + seed % 7))
    session = SCOPE.inward(msgspec.structs.replace(SESSION, id=theirs, conversation=theirs, host=None))
    assert (host_in(session.id), host_in(session.conversation), session.host) == ("desk",) * 3
    assert shlex.quote(session.id.replace("~", "")) == session.id.replace("~", "")
    params = SendParams(session.id, "mine", "hi", attachments=(session.id,))
    assert ids_in(params) == [session.id] * 2
    assert outward(params) == SendParams(theirs, "mine", "hi", attachments=(theirs,))


@pytest.mark.parametrize(
    "costly",
    [
        "<p>" + "".join(f'<em a="{n}">' for n in range(50)) + "<p>x</p>" * 50,
        "".join(f'<em a="{n}</em>">' for n in range(50)) + "x",
        "<div>" * 200 + "x" + "</div>" * 200,
    ],
)
def test_html_that_a_parser_would_have_to_mend_at_length_is_shown_as_text(costly):
    assert "x" in cleaned(costly)
    assert "<" not in cleaned(costly)


def test_an_id_is_never_empty_or_too_long_for_a_push():
    assert SCOPE.id("") != "desk:"
    assert len(SCOPE.id("é" * 40_000)) < 400


def test_the_host_of_a_call_is_not_passed_on():
    assert outward(StartParams(cwd="/", agent="claude", host="desk")).host is None


def test_an_uploads_address_stays_on_its_machine():
    def url(sent):
        return SCOPE.inward(Uploaded("u", "a", 1, True, sent, 0)).url

    assert (url("/media?upload=u"), url("javascript:a()")) == ("/media?upload=desk%3Au", "")


def test_the_command_to_attach_is_one_word_for_ssh():
    sent = msgspec.structs.replace(SESSION, attach="tmux a\\'; touch x\n\x1b[201~$(y)")
    *ssh, destination, command = shlex.split(SCOPE.inward(SessionChanged(sent)).session.attach)
    assert (ssh[0], ssh[-1], destination, command) == ("ssh", "--", "me@desk.test", "tmux a'; touch x $(y)")


def test_no_method_takes_an_id_that_routing_would_miss():
    own = {"message.", "session.start", "conversation.resume"}  # whose `id` is the client's
    for name, method in METHODS.items():
        if "id" in method.params.__struct_fields__ and not name.startswith(tuple(own)):
            given = dict.fromkeys(method.params.__struct_fields__, 0) | {"id": "desk:a"}
            assert ids_in(method.params(**given)) == ["desk:a"], name
