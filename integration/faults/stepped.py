"""`farpane`, with a wall clock of its own. On SIGCONT it reads the seconds to add from $CLOCK_OFFSET."""

import os
import signal
import time
from pathlib import Path

if __name__ == "__main__":
    true_ns, offset_ns = time.time_ns, 0

    def wake(*_):
        global offset_ns
        offset_ns = int(Path(os.environ["CLOCK_OFFSET"]).read_text()) * 10**9

    wake()
    signal.signal(signal.SIGCONT, wake)
    time.time_ns = lambda: true_ns() + offset_ns
    time.time = lambda: time.time_ns() / 1e9

    from farpane.cli import main

    main()
