"""Chromium's stand-in microphone plays a WAV file, which it reads each time that it is opened."""

import json
import re
import subprocess
import wave
from pathlib import Path

import pytest
from playwright.sync_api import expect

from integration.rig.phone import chromium

MODEL = Path(__file__).parents[2] / ".tools/whisper-tiny"


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return tmp_path_factory.mktemp("microphone") / "sound.wav"


@pytest.fixture(scope="module")
def browser(sound):
    microphone = "--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}%noloop"
    with chromium(*microphone, "--host-resolver-rules=MAP desk.test 127.0.0.1") as browser:
        yield browser


def dictate(phone, until):
    phone.tap("Dictate")
    expect(phone.page.locator(".recorder time")).to_have_text(until)
    phone.tap("Done")


@pytest.mark.skipif(not MODEL.exists(), reason="scripts/test fetches the speech model")
def test_speech_joins_the_draft_and_silence_leaves_it_alone(configure, demo_pane, phone, sound):
    configure(f"voice_model = {json.dumps(str(MODEL))}")
    phone.context.grant_permissions(["microphone"])
    phone.composer.fill("Note:")
    with wave.open(str(sound), "wb") as silence:
        silence.setparams((1, 2, 16_000, 0, "NONE", ""))
        silence.writeframes(bytes(32_000))
    dictate(phone, until=re.compile("00:0[1-9]"))
    expect(phone.toast).to_contain_text("No speech was heard")
    expect(phone.composer).to_have_value("Note:")

    subprocess.run(["espeak-ng", "-s", "140", "-w", sound, "Please open the window."], check=True)
    phone.context.route("**/dictation", lambda route: route.abort(), times=1)
    dictate(phone, until=re.compile("00:0[3-9]"))
    phone.tap("Try again")
    expect(phone.composer).to_have_value(re.compile("^Note: .*window", re.IGNORECASE))


def test_a_blocked_microphone_is_explained_and_a_recording_can_be_discarded(demo_pane, phone):
    phone.tap("Dictate")
    expect(phone.toast).to_contain_text("microphone")
    phone.toast.tap()
    phone.context.grant_permissions(["microphone"])
    phone.tap("Dictate")
    expect(phone.button("Done")).to_be_visible()
    phone.audit()
    phone.tap("Discard the recording")
    expect(phone.composer).to_be_visible()
    expect(phone.toast).to_be_hidden()


def test_it_says_how_to_add_the_extra_and_that_it_needs_https(desk, new_phone, server):
    server.stop()
    hiding = desk.folder("hiding")
    (hiding / "sitecustomize.py").write_text("import sys\nsys.modules['faster_whisper'] = None\n")
    server.env["PYTHONPATH"] = str(hiding)
    (server.home / "config.toml").write_text('allowed_hosts = ["desk.test"]')
    phone = new_phone()
    phone.visit(server.start().pair_url().replace("127.0.0.1", "desk.test").replace("localhost", "desk.test"))
    phone.follow("New session")
    phone.tap("Dictate")
    expect(phone.panel).to_contain_text("voice")
    expect(phone.panel).to_contain_text("only over HTTPS")
    phone.audit()
