"""An installed Farpane serves the app, with no help from the checkout.

These need no network: installing the checkout has already put every package in uv's and npm's caches.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from integration.rig.server import Server

ROOT = Path(__file__).parents[1]


def uv(*args, cwd):
    offline = os.environ | {"UV_OFFLINE": "1", "npm_config_offline": "true"}
    done = subprocess.run(["uv", *map(str, args)], cwd=cwd, env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def wheel(folder):
    # uv builds the wheel from the source archive, so this tries both.
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def repository(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_an_installed_farpane_serves_the_app(source, desk, tmp_path):
    uv("venv", "--python", sys.executable, "venv", cwd=tmp_path)
    pins = ["--constraints", ROOT / "constraints.txt"]
    uv("pip", "install", "--python", "venv", *pins, source(tmp_path), cwd=tmp_path)

    with Server(desk, command=(tmp_path / "venv/bin/farpane", "serve")) as server:
        page = server.http.get(server.url).raise_for_status().text
        paths = re.findall(r'(?:src|href)="(/.+?)"', page)
        assert {Path(path).suffix for path in paths} >= {".js", ".css", ".webmanifest", ".png"}
        for path in [*paths, "/sw.js"]:
            assert server.http.get(server.url + path).raise_for_status().content
        assert server.call("sessions.list")["sessions"] == []
