"""Each limit, at its boundary and far past it, on a server whose memory and CPU time are capped."""

import base64
import http.client
import io
import itertools
import json
import os
import select
import socket
import subprocess
import wave
from contextlib import contextmanager
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect as connect_socket

from farpane.client import connect
from farpane.refusal import Refusal
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.project import ProjectOnDisk
from integration.rig.remote import Remote
from integration.rig.server import FARPANE, TIMEOUT, Refused, Server, request
from integration.rig.waiting import wait
from tests.conversations.kit import call, jsonl, result, user

MB = 1_000_000
# In kB and seconds. The memory counts each thread's stack in full. macOS enforces only the time.
CAPPED = ("sh", "-c", 'ulimit -d 600000 && ulimit -t 60 && exec "$@"', "sh", FARPANE)
BUFFERED = 30 * MB  # more than the sockets between the two ends can hold
FAR_HOST = "desk.example"  # frames to it are compressed


@pytest.fixture(scope="module")
def capped():
    with Desk() as desk:
        # Some libraries set memory aside for each core.
        server = Server(desk, {"OMP_NUM_THREADS": 1}, command=(*CAPPED, "serve"))
        config = f'allowed_hosts = ["{FAR_HOST}"]\nvoice_model = "{desk.folder("no-model")}"'
        (server.home / "config.toml").write_text(config)
        with server:
            yield server


@pytest.fixture
def server(capped):
    earlier = len(capped.log())
    yield capped
    assert capped.call("ping") == {}
    assert "File " not in capped.log()[earlier:]


@pytest.fixture
def project(server, request):
    return ProjectOnDisk(server.desk, request.node.name[:60])


def refusal(call, *args, **params):
    with pytest.raises((Refused, Refusal)) as refused:
        call(*args, **params)
    assert refused.value.reason == "too_large"
    return refused.value.message


def post(server, path, content):
    return server.http.post(server.url + path, content=content, headers=server.authorization).json()


def flood(connection, piece):
    """Send up to a gigabyte, until there is an answer. Returns how much went."""
    sent = 0
    while sent < 1000 * MB and not select.select([connection], [connection], [], TIMEOUT)[0]:
        sent += connection.send(piece[sent % len(piece) :], socket.MSG_DONTWAIT)
    return sent


def post_a_gigabyte(server, path, *, chunked):
    """The refusal's message, and how much had gone before it came."""
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        framing = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {1000 * MB}"
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n{framing}"
        connection.sendall(f"{head}\r\n\r\n".encode())
        sent = flood(connection, b"10000\r\n" + bytes(0x10000) + b"\r\n")
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            assert response.status == 413
            return json.load(response)["message"], sent


@contextmanager
def plain_socket(server, host="localhost", **options):
    ours = socket.create_connection(("127.0.0.1", server.port))
    headers = server.authorization
    with connect_socket(f"ws://{host}/rpc", sock=ours, additional_headers=headers, **options) as opened:
        yield opened


def test_a_message_of_256_kb_is_kept_whole_and_one_byte_more_is_refused_by_every_way_in(server):
    fits = "é🛒\n " * 32_000
    pane = DemoAgent(server.desk).launch()
    with Remote(server) as phone, connect(server.home) as local:
        session = phone.session(pane)
        pane.send("run the tests")
        dialog = session.answerable()
        receipt = local.call("message.send", session=session.id, id="fits", text=fits)
        assert receipt["state"] == "queued"
        over = {"session": session.id, "text": fits + "a"}
        answer = {"dialog": dialog["id"], "option": dialog["options"][-1]["id"]}
        for send in server.call, phone.call, local.call:
            assert "256 kB" in refusal(send, "message.send", id="over", **over)
            assert "256 kB" in refusal(send, "message.edit", id="fits", **over)
            assert "256 kB" in refusal(send, "dialog.answer", **answer, **over)
            assert "256 kB" in refusal(send, "session.start", cwd="~", agent="claude", message=over["text"])
        with Path("/dev/zero").open("rb") as endless:
            command = [*CAPPED, "send", session.id, "-"]
            piped = subprocess.run(command, stdin=endless, env=server.env, capture_output=True, text=True)
        assert (piped.returncode, "256 kB" in piped.stderr) == (1, True), piped.stderr
        assert [each["text"] for each in server.call("messages.watch")["messages"]] == [fits]
        assert session.now()["dialog"]["id"] == dialog["id"]
        assert [each["id"] for each in server.call("sessions.list")["sessions"]] == [session.id]


def test_a_frame_of_1_mb_is_answered_and_one_byte_more_is_refused_by_its_id(server):
    with plain_socket(server) as phone, connect(server.home) as local, local.socket.makefile("rb") as lines:
        for size in MB + 1, MB:
            frame = json.dumps(request("ping", {}, size)).ljust(size)
            phone.send(frame)
            local.socket.sendall(f"{frame}\n".encode())
            for answer in post(server, "/rpc", frame), *map(json.loads, (phone.recv(TIMEOUT), next(lines))):
                assert answer["id"] == size
                assert answer["result"] == {} if size == MB else "1 MB" in answer["error"]["message"]


@pytest.mark.parametrize("chunked", [False, True], ids=["announced", "chunked"])
@pytest.mark.parametrize(
    ("path", "named", "read"),
    [
        ("/rpc", "1 MB", 16 * MB),
        ("/uploads?name=a&conversation=", "50 MB", 50 * MB),
        ("/dictation", "50 MB", 50 * MB),
    ],
    ids=["frame", "upload", "recording"],
)
def test_a_body_of_a_gigabyte_is_refused_before_it_is_read(server, project, path, named, read, chunked):
    message, sent = post_a_gigabyte(server, path + project.id * path.endswith("="), chunked=chunked)
    assert named in message
    assert sent < read * chunked + BUFFERED
    assert list(server.home.glob("uploads/*")) == []


def test_an_endless_line_is_refused_before_it_is_read(server):
    with connect(server.home) as local, local.socket.makefile("rb") as lines:
        assert flood(local.socket, b" " * 0x10000) < 16 * MB + BUFFERED
        assert "1 MB" in json.loads(next(lines))["error"]["message"]


@pytest.mark.parametrize("host", ["localhost", FAR_HOST], ids=["plain", "compressed"])
def test_an_endless_frame_closes_its_socket_as_too_big(server, host):
    with plain_socket(server, host) as phone, pytest.raises(ConnectionClosed) as closed:
        phone.send(itertools.repeat(bytes(MB), 1000))
        phone.recv(TIMEOUT)
    # The close frame is lost if the reset of the half-read connection overtakes it.
    assert closed.value.rcvd is None or closed.value.rcvd.code == 1009


def test_an_upload_of_50_mb_is_kept_and_one_byte_more_leaves_nothing(server, project):
    path = f"/uploads?name=a&conversation={project.id}"
    kept = post(server, path, bytes(50 * MB))
    assert kept["size"] == 50 * MB
    assert "50 MB" in post(server, path, iter([bytes(50 * MB), b"a"]))["message"]
    begin = {"conversation": project.id, "name": "a"}
    assert "50 MB" in refusal(server.call, "upload.begin", **begin, size=50 * MB + 1)
    id = server.call("upload.begin", **begin)["id"]
    os.truncate(server.home / "uploads" / id / ".partial", 50 * MB)
    assert "50 MB" in refusal(server.call, "upload.append", id=id, offset=50 * MB, data="YQ==")
    assert [folder.name for folder in server.home.glob("uploads/*")] == [kept["id"]]
    server.call("uploads.delete", ids=[kept["id"]])


def silence(seconds, rate):
    recording = io.BytesIO()
    with wave.open(recording, "wb") as output:
        output.setparams((1, 1, rate, 0, "NONE", ""))
        output.writeframes(b"\x80" * seconds * rate)
    return recording.getvalue()


def test_a_recording_is_limited_by_its_minutes_however_few_its_bytes(server):
    hours = silence(10 * 3600, rate=1)
    for audio in silence(606, rate=1000), hours:  # a recorder may run 5 seconds over
        assert "10 minutes" in post(server, "/dictation", audio)["message"]
        assert "10 minutes" in refusal(
            server.call, "dictation.transcribe", audio=base64.b64encode(audio).decode()
        )
    assert post(server, "/dictation", silence(600, rate=1000))["reason"] == "voice_model"


def shown(server, project):
    items, before = [], None
    while before or not items:
        page = server.call("conversation.page", conversation=project.id, before=before)
        items, before = page["items"] + items, page["before"]
    return items


def record_of(size):
    return jsonl(user("x" * (size - len(jsonl(user(""))))))


def test_a_record_over_32_mb_or_not_json_is_a_notice_and_the_rest_shows(server, project):
    with project.transcript.open("r+b") as file:
        file.seek(0, io.SEEK_END)
        file.write(record_of(32 * MB) + record_of(32 * MB + 1) + b"{no\n")
        file.seek(500 * MB, io.SEEK_CUR)  # a hole, which takes no disk
        file.write(b"\n" + jsonl(user("the last word")))
    expected = ["hello", "xxx", "over 32 MB", "not valid JSON", "over 32 MB", "the last word"]
    for words, item in zip(expected, shown(server, project), strict=True):
        assert words in item["html"]

    def titles():
        listed = server.call("conversations.list")["conversations"]
        return [each["title"] for each in listed if each["id"] == project.id]

    assert wait(titles, "it to be listed") == ["hello"]
    project.transcript.unlink()


def test_tool_output_is_clipped_on_the_page_and_fetched_whole_up_to_a_named_bound(server, project):
    outputs = ["a" * 3000, "b" * 3001, "c" * 2 * MB, "d\n" * 8 * MB]
    with project.transcript.open("ab") as file:
        file.writelines(jsonl(call(text[0]), result(text[0], text)) for text in outputs)
    items = shown(server, project)[1:]
    assert ["Show all" in item["html"] for item in items] == [False, True, True, True]
    assert max(len(item["html"]) for item in items) < 4000
    *whole, cut = (
        server.call("conversation.item", conversation=project.id, item=item["id"])["item"]["html"]
        for item in items
    )
    assert all(text in html for text, html in zip(outputs, whole, strict=False))
    assert "100,000 lines" in cut
    project.transcript.unlink()


def test_a_batch_cannot_ask_for_more_than_fits_in_memory(server, project):
    with project.transcript.open("ab") as file:
        file.write(jsonl(call("t"), result("t", "<" * 500_000)))
    asked = {"conversation": project.id, "item": shown(server, project)[-1]["id"]}
    batch = [*(request("conversation.item", asked, number) for number in range(100)), request("ping", {})]
    with server.connect() as phone:
        phone.call("conversation.watch", conversation=project.id)  # so that one thread reads for them all
        *items, ping = post(server, "/rpc", json.dumps(batch))
    assert sum("result" in answer for answer in items) == 7
    assert all("result" in answer or "16 MB" in answer["error"]["message"] for answer in items)
    assert ([answer["id"] for answer in items], ping["result"]) == (list(range(100)), {})


def test_a_client_that_stops_reading_is_dropped_and_misses_nothing_once_it_is_back(server, project):
    count, watch = 100, {"conversation": project.id}
    with plain_socket(server, max_size=None, max_queue=1) as stalled, server.connect() as phone:
        stalled.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 200_000)
        stalled.send(json.dumps(request("conversation.watch", watch)))
        stalled.recv(TIMEOUT)
        phone.call("conversation.watch", **watch)
        for number in range(count):
            with project.transcript.open("ab") as file:
                file.write(jsonl(user("<" * 60_000)))  # 240 kB of HTML
            phone.wait_event("conversation.changed", after=number)
        heard = []
        with pytest.raises(ConnectionClosed):
            while True:
                heard += json.loads(stalled.recv(TIMEOUT))["params"]["items"]
        assert len(heard) < count
    assert len(shown(server, project)) == 1 + count
