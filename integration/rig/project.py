"""A project on disk, with an ended conversation by which the server knows it."""

import re
import struct
import subprocess
import zlib

from tests.conversations.kit import jsonl, user


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(red=255):
    """One pixel."""
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixels = _chunk(b"IDAT", zlib.compress(bytes([0, red, 0, 0])))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + _chunk(b"IEND", b"")


class ProjectOnDisk:
    def __init__(self, desk, folder="shop"):
        self.desk, self.root = desk, desk.folder(folder)
        self.id = re.sub(r"\W", "x", folder)
        self.transcript = (
            desk.home / ".claude/projects" / re.sub(r"\W", "-", str(self.root)) / f"{self.id}.jsonl"
        )
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        self.transcript.write_bytes(jsonl(user("hello", cwd=str(self.root))))

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def git(self, *arguments, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "init.defaultBranch=main", *arguments]
        subprocess.run(command, cwd=self.root, env=self.desk.env, check=check, capture_output=True)

    def commit(self, files):
        for path, content in files.items():
            self.write(path, content)
        self.git("init")
        self.git("add", "-A")
        self.git("commit", "-m", "Commit")
