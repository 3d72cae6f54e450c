"""Real agents are kept busy from phones and from the desk. After each fault, all six promises are checked.

FARPANE_FAULT_ROUNDS and FARPANE_FAULT_SEED set a long run, which also has more sessions.
"""

import contextlib
import os
from collections import Counter

import pytest

from integration.faults import faults
from integration.faults.agents import WitnessedClaude, WitnessedCodex
from integration.faults.promises import check_promises, state_of
from integration.faults.servers import CrampedServer, LimitedServer, SteppedServer
from integration.faults.workload import Workload
from integration.rig.desk import Desk
from integration.rig.herdr_desk import HerdrDesk
from integration.rig.server import Server

ROUNDS = int(os.environ.get("FARPANE_FAULT_ROUNDS", "1"))
SEED = int(os.environ.get("FARPANE_FAULT_SEED", "1"))
LONG = ROUNDS > 1

pytestmark = pytest.mark.timeout(120 + 240 * ROUNDS)


def survive(*happenings, desk=Desk, server=Server, kinds=(WitnessedClaude,)):
    kinds = [WitnessedClaude, WitnessedClaude, WitnessedCodex] if LONG else kinds
    with contextlib.ExitStack() as running:
        enter = running.enter_context
        desk = enter(desk())
        agents = {kind: kind(enter(kind.rig_class(desk))) for kind in dict.fromkeys(kinds)}
        work = enter(Workload(enter(server(desk)), [agents[kind] for kind in kinds], SEED, LONG))
        for happen in happenings * ROUNDS:
            print(happen.__name__)
            happen(work)
            check_promises(work)
        tasks = [(seat, task) for seat in work.seats for task in seat.tasks if task.stored]
        states = Counter(state_of(work, *each) for each in tasks)
        print(f"{sum(task.tapped for _, task in tasks)} dialogs answered; messages {states}")


def test_the_promises_hold_when_farpane_is_killed_or_a_client_stalls():
    survive(faults.kill_farpane, faults.stall_a_client, kinds=[WitnessedClaude, WitnessedCodex])


def test_the_promises_hold_when_the_clock_steps():
    survive(faults.sleep_through_the_night, faults.put_the_clock_back, server=SteppedServer)


def test_the_promises_hold_when_an_agent_or_tmux_is_killed():
    survive(faults.kill_an_agent_mid_dialog, faults.kill_the_multiplexer)


def test_the_promises_hold_when_herdr_is_killed():
    survive(faults.kill_the_multiplexer, desk=HerdrDesk)


def test_the_promises_hold_when_transcripts_are_damaged():
    survive(faults.truncate_the_transcripts, faults.replace_the_transcripts, faults.delete_the_transcripts)


@pytest.mark.parametrize("server", [LimitedServer, CrampedServer] if LONG else [LimitedServer])
def test_the_promises_hold_on_a_full_disk(server):
    survive(faults.fill_the_disk, faults.kill_an_agent_on_a_full_disk, server=server)
