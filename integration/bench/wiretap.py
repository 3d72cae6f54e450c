"""Run a command in a terminal of its own, noting when it draws a word and when a key reaches it.

python wiretap.py LOG WORD COMMAND...
"""

import fcntl
import os
import pty
import select
import sys
import termios
import time
import tty

log_path, word, *command = sys.argv[1:]
size = fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))
pid, terminal = pty.fork()
if not pid:
    fcntl.ioctl(0, termios.TIOCSWINSZ, size)
    os.execvp(command[0], command)
tty.setraw(0)
log = os.open(log_path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
while True:
    for ready in select.select([0, terminal], [], [])[0]:
        data = os.read(ready, 65536)
        now = time.perf_counter()  # the same clock in every process
        os.write(1 if ready else terminal, data)
        if ready and word.encode() in data:
            os.write(log, f"drawn {now}\n".encode())
        elif not ready and data == b"1":
            os.write(log, f"key {now}\n".encode())
