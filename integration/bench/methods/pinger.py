"""A client that pings without end. It is a process, so that the benchmark's own parsing cannot delay it.

It reads a line with a URL and a token. For each further line, it prints its longest wait since the last.
"""

import select
import sys

from integration.bench.table import timed
from integration.rig.server import Client

PAUSE = 0.002


def main():
    url, token = input().split()
    with Client(url, {"Authorization": f"Bearer {token}"}) as client:
        print("ready", flush=True)
        longest = 0
        while True:
            longest = max(longest, timed(client.call, "ping"))
            if select.select([sys.stdin], [], [], PAUSE)[0]:
                if not sys.stdin.readline():
                    return
                print(longest, flush=True)
                longest = 0


if __name__ == "__main__":
    main()
