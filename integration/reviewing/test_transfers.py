"""Uploads, media and dictation, over HTTP and RPC."""

import base64
import io
import socket
import subprocess

import av
import pytest

from integration.rig.project import png
from integration.rig.server import Refused
from integration.rig.waiting import wait
from tests.conversations.kit import jsonl, user

VIDEO = b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 3000


def upload(project, name, content):
    return project.http(
        "POST", "/uploads", params={"conversation": project.id, "name": name}, content=content
    )


def partials(project):
    return list(project.server.home.glob("uploads/*/.partial"))


def test_an_upload_is_kept_listed_shown_and_deleted(project):
    name = "<b> it's $(x).html"
    kept = upload(project, f"../../{name}", b"<script>").json()
    assert (kept["name"], kept["size"], kept["is_image"]) == (name, 8, False)
    served = project.http("GET", kept["url"])
    assert (served.content, served.headers["content-type"]) == (b"<script>", "application/octet-stream")
    listed = project.server.call("uploads.list")["projects"]
    assert {"cwd": str(project.root), "size": 8, "uploads": [kept], "host": None} in listed

    path = project.server.home / "uploads" / kept["id"] / "_b_it_s_x_.html"
    assert path.is_file()
    with project.transcript.open("ab") as file:
        file.write(jsonl(user(f"read this\n{path} ")))

    def shown():
        return project.call("conversation.page")["items"][-1]["html"]

    assert "&lt;b&gt; it's $(x).html</a>" in shown()
    assert shown().endswith('<div class="text">read this</div>')
    project.server.call("uploads.delete", ids=[kept["id"]] * 2)
    assert 'class="chip deleted"' in shown()
    assert (project.http("GET", kept["url"]).status_code, path.parent.exists()) == (404, False)


def test_an_image_is_known_by_its_content(project):
    assert upload(project, "photo", png()).json()["is_image"]
    assert not upload(project, "photo.PNG", b"text").json()["is_image"]


def test_an_upload_can_come_in_chunks(project):
    id = project.call("upload.begin", name="a.txt")["id"]

    def append(offset, data):
        project.server.call("upload.append", id=id, offset=offset, data=base64.b64encode(data).decode())

    for offset, data in [(0, b"ab"), (2, b"cd"), (2, b"cd")]:
        append(offset, data)
    with pytest.raises(Refused, match="4 bytes so far"):
        append(9, b"x")
    assert project.server.call("upload.finish", id=id) == project.server.call("upload.finish", id=id)
    assert base64.b64decode(project.server.call("media.read", upload=id)["data"]) == b"abcd"


def begin_upload(project, length):
    server = project.server
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(
        f"POST /uploads?conversation={project.id}&name=a HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        f"Authorization: Bearer {server.token}\r\nContent-Length: {length}\r\n\r\nstart".encode()
    )
    return connection


def test_a_broken_off_upload_leaves_nothing(project):
    with begin_upload(project, 1000):
        wait(lambda: partials(project), "the upload to begin")
    wait(lambda: not partials(project), "the partial file to go")
    assert str(project.root) not in [each["cwd"] for each in project.server.call("uploads.list")["projects"]]


def test_media_is_passive_and_only_for_a_device(project):
    project.write("a.png", png())
    project.write("page.png", "<html><script>")
    project.write("a.svg", '<?xml version="1.0"?>\n<svg onload="a()"/>')
    address = f"/media?conversation={project.id}&path="
    assert project.server.http.get(f"{project.server.url}{address}a.png").status_code == 401
    image = project.http("GET", f"{address}a.png")
    assert (image.content, image.headers["content-type"]) == (png(), "image/png")
    assert project.http("GET", f"{address}a.png", {"if-none-match": image.headers["etag"]}).status_code == 304
    assert project.http("GET", f"{address}page.png").status_code == 415
    drawing = project.http("GET", f"{address}a.svg").headers
    assert drawing["content-security-policy"].startswith("sandbox; default-src 'none'")
    assert (drawing["content-disposition"], drawing["x-content-type-options"]) == ("attachment", "nosniff")
    assert project.http("GET", "/media?image=x").status_code == 400


@pytest.mark.parametrize(
    ("asked", "status", "content"),
    [
        ("0-1", 206, VIDEO[:2]),
        ("5-", 206, VIDEO[5:]),
        ("-3", 206, VIDEO[-3:]),
        ("9999999-", 416, b""),
        ("x", 200, VIDEO),
    ],
    ids=["start", "rest", "end", "beyond", "malformed"],
)
def test_a_video_is_served_in_ranges(project, asked, status, content):
    project.write("a.mp4", VIDEO)
    served = project.http("GET", f"/media?conversation={project.id}&path=a.mp4", {"range": f"bytes={asked}"})
    assert (served.status_code, served.content) == (status, content)


def encoded(frames, container, codec):
    """As a browser would record them."""
    recording = io.BytesIO()
    with av.open(recording, "w", format=container) as output:
        stream = output.add_stream(codec, rate=48_000, layout="mono")
        for frame in [*frames, None]:
            output.mux(stream.encode(frame))
    return recording.getvalue()


def speech(words):
    wave = subprocess.run(
        ["espeak-ng", "-s", "140", "--stdout", words], capture_output=True, check=True
    ).stdout
    with av.open(io.BytesIO(wave)) as container:
        return list(container.decode(audio=0))


def silence(seconds):
    frame = av.AudioFrame("s16", "mono", 8000 * seconds)
    frame.planes[0].update(bytes(frame.planes[0].buffer_size))
    frame.sample_rate = 8000
    return [frame]


def test_speech_becomes_text_and_bad_audio_is_named(project, voice_model):
    def dictate(audio):
        return project.http("POST", "/dictation", content=audio).json()

    settings = project.server.call("composer.settings")
    assert (settings["dictation_missing"], settings["quick_actions"]) == (None, ["Run the tests"])
    spoken = speech("Please run the tests and tell me what you think.")
    assert "tell me" in dictate(encoded(spoken, "webm", "libopus"))["text"].lower()
    from_iphone = base64.b64encode(encoded(spoken, "mp4", "aac")).decode()
    assert "tell me" in project.server.call("dictation.transcribe", audio=from_iphone)["text"].lower()
    assert dictate(encoded(silence(3), "webm", "libopus"))["reason"] == "no_speech"
    assert [dictate(audio)["reason"] for audio in (b"", b"words" * 99, png())] == ["bad_audio"] * 3
