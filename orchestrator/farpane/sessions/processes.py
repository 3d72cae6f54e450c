"""Which processes run under a pane."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Iterable

import psutil

_MOST = 64  # an agent is near the top; a build below it can have thousands


class Processes:
    """Asking psutil for children reads every process each time. This reads only the new ones."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self._lock = threading.Lock()

    def families(self, roots: Iterable[int]) -> list[list[psutil.Process]]:
        """Each root with its descendants, parents first. Blocks, so call it in a thread."""
        children = defaultdict(list)
        for pid, parent in self._refresh().items():
            children[parent].append(pid)
        families = []
        for root in roots:
            pids, family = [root], []
            for pid in pids:
                with contextlib.suppress(psutil.Error):
                    family.append(psutil.Process(pid))
                pids += children[pid][: max(_MOST - len(pids), 0)]
            families.append(family)
        return families

    def _refresh(self) -> dict[int, int]:
        with self._lock:
            known, self._parents = self._parents, {}
            for pid in psutil.pids():
                with contextlib.suppress(psutil.Error):
                    self._parents[pid] = known.get(pid) or psutil.Process(pid).ppid()
            return self._parents
