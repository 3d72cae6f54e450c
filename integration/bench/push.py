"""From a dialog of the real Claude Code to its push arriving at a mock service, over a new TLS connection."""

import sys
import time
from pathlib import Path

import psutil

from integration.bench.dialogs import CALM, ROUNDS, bash, begin_round
from integration.bench.table import row, timings
from integration.rig.claude import Claude
from integration.rig.desk import Desk
from integration.rig.push_service import PushService
from integration.rig.remote import Remote
from integration.rig.server import Server


def push(rounds=ROUNDS // 2):
    with Desk() as desk, Claude(desk) as claude, PushService(desk) as service:
        log, delays = desk.root / "wiretap.log", []
        pane = claude.launch(via=[sys.executable, Path(__file__).with_name("wiretap.py"), log, "proceed"])
        with Server(desk, service.env) as server:
            inbox = service.subscribe(server.call)
            server.call("push.choose", turns=False)
            server.stop()  # so that the first round finds no worker running
            with Remote(server.start()) as phone:
                session = phone.session(pane)
                for number in range(rounds):
                    go = begin_round(claude, session, bash, number)
                    session.wait_status("working")
                    time.sleep(CALM + number % 7 / 100)
                    began = time.perf_counter()
                    go.set()
                    arrived = inbox.wait(number + 1).at
                    noted = (float(line.split()[1]) for line in log.read_text().splitlines())
                    delays.append(arrived - min(at for at in noted if at > began))
                    session.call("dialog.answer", dialog=session.dialog()["id"], option="1")
                    session.wait_status("idle")
            timings("Dialog drawn until the push service has it", delays, 100)
            row("The first push after a start", 1000 * delays[0], "ms", 100)
            process = psutil.Process(server.pid)
            row("Resident memory of the server, pushing", process.memory_info().rss / 1e6, "MB", 80)
            [worker] = (each for each in process.children() if "push" in each.cmdline()[-1])
            row("And of the push worker, while it runs", worker.memory_info().rss / 1e6, "MB")
