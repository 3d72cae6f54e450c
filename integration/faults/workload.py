"""Several seats, each kept busy by a thread of its own, while faults happen around them."""

import contextlib
import random
import time
from concurrent.futures import ThreadPoolExecutor

from integration.faults.seats import Seat
from integration.rig.waiting import wait

PATIENCE = 60


class Workload:
    def __init__(self, server, agents, seed, is_long):
        """`agents` has one entry for each seat."""
        self.server, self.desk, self.agents = server, server.desk, agents
        self.rng, self.is_long = random.Random(seed), is_long
        self.settings = {agent: agent.settings() for agent in agents}
        self.seats = []
        self.archive = []  # the prompts in the transcripts, before each time that one was damaged
        self._players = []
        self._pool = ThreadPoolExecutor(16)

    def __enter__(self):
        try:
            self.fill_seats()
            self.wait(lambda: all(seat.tasks and seat.tasks[0].is_over for seat in self.live), "a first turn")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exc):
        for seat in self.seats:
            seat.ended = True
        self._pool.shutdown()

    @property
    def live(self):
        return [seat for seat in self.seats if not seat.ended]

    def fill_seats(self):
        """Start an agent in place of each that has ended."""
        missing = list(self.agents)
        for seat in self.live:
            missing.remove(seat.agent)
        rngs = [random.Random(self.rng.random()) for _ in missing]
        for seat in self._pool.map(Seat, missing, [self.server] * len(missing), rngs):
            seat.session = self.wait(lambda seat=seat: self._new_session(seat.pane), "a new session")
            self.seats.append(seat)
            self._players.append(self._pool.submit(self._play, seat))

    def wait(self, check, what):
        def checked():
            for player in self._players:
                if player.done():
                    player.result()
            return check()

        return wait(checked, what, PATIENCE, self._explain)

    def dawdle(self):
        """So that a fault falls anywhere in a turn."""
        time.sleep(self.rng.uniform(0, 0.5))

    def wait_for_fresh_turns(self):
        """Until each seat has had a dialog answered, for a message that it sent after now."""
        begun = {seat: len(seat.tasks) for seat in self.live}

        def fresh(seat):
            return [task for task in seat.tasks[begun[seat] :] if task.tapped and task.is_over]

        self.wait(lambda: all(map(fresh, begun)), "a fresh turn in every session")
        return {seat: seat.tasks[count:] for seat, count in begun.items()}

    @contextlib.contextmanager
    def at_dialogs(self, seats):
        def asking(seat):
            with seat.lock:
                dialog = (seat.now() or {}).get("dialog")
                return dialog and dialog["options"] and not seat.tasks[-1].tapped

        with _setting(seats, "hesitant"):
            self.wait(lambda: all(map(asking, seats)), "a dialog")
            yield

    @contextlib.contextmanager
    def at_rest(self):
        def rests(seat):
            with seat.lock:
                now = seat.now()
                return now and now["status"] == "idle" and seat.tasks[-1].is_over and not seat.drafted

        with _setting(self.live, "resting"):
            self.wait(lambda: all(map(rests, self.live)), "every session to come to rest")
            yield

    def _new_session(self, pane):
        """A multiplexer that has restarted uses its panes' ids again."""
        known = {seat.session for seat in self.seats}
        listed = self.server.call("sessions.list")["sessions"]
        return next((s["id"] for s in listed if s["pane"] == pane.id and s["id"] not in known), None)

    def _play(self, seat):
        while not seat.ended:
            seat.move()
            time.sleep(seat.rng.uniform(0.02, 0.1))
        seat.hang_up()

    def _explain(self):
        return "\n".join(
            f"{seat.name}: {seat.now()}\n{seat.tasks[-3:]}\n{seat.refusals[-5:]}\n{seat.pane.screen()}"
            for seat in self.live
        )


@contextlib.contextmanager
def _setting(seats, flag):
    for seat in seats:
        setattr(seat, flag, True)
    try:
        yield
    finally:
        for seat in seats:
            setattr(seat, flag, False)
