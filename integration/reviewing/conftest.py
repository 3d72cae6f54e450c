"""One server for the whole folder. Each test has a project of its own."""

import itertools
import json
import sys
from pathlib import Path

import pytest

from integration.rig.desk import Desk
from integration.rig.project import ProjectOnDisk
from integration.rig.server import Refused, Server

VOICE_MODEL = Path(__file__).parents[2] / ".tools/whisper-tiny"

_numbers = itertools.count()


class Reviewed(ProjectOnDisk):
    def __init__(self, server, folder):
        super().__init__(server.desk, folder)
        self.server = server

    def call(self, method, **params):
        return self.server.call(method, conversation=self.id, **params)

    def refusal(self, method, **params):
        with pytest.raises(Refused) as refused:
            self.call(method, **params)
        return refused.value.reason

    def http(self, method, address, headers=None, **options):
        headers = self.server.authorization | (headers or {})
        return self.server.http.request(method, self.server.url + address, headers=headers, **options)


@pytest.fixture(scope="package")
def shared():
    with Desk() as desk:
        server = Server(desk, command=(sys.executable, "-P", "-m", "farpane", "serve"))  # as the service does
        settings = f'voice_model = {json.dumps(str(VOICE_MODEL))}\nquick_actions = ["Run the tests"]'
        (server.home / "config.toml").write_text(f'{settings}\nallowed_roots = ["~/.."]')
        with server:
            yield server


@pytest.fixture
def project_in(shared):
    return lambda folder: Reviewed(shared, folder)


@pytest.fixture
def project(project_in):
    return project_in(f"shop{next(_numbers)}")


@pytest.fixture
def voice_model():
    if not VOICE_MODEL.is_dir():
        pytest.skip("no speech model: scripts/test fetches one when it can reach Hugging Face")
