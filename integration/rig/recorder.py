"""A terminal program that shows the text of one file and appends every byte it is sent to another."""

import os
import sys
import tty
from pathlib import Path

shown, received = map(Path, sys.argv[1:])
tty.setraw(0)
received.touch()
os.write(1, b"\x1b[?2004h" + shown.read_bytes().replace(b"\n", b"\r\n"))
while data := os.read(0, 65536):
    with received.open("ab") as file:
        file.write(data)
