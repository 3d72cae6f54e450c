"""One target on atheris. A failing input is saved and the run goes on, so one run finds every kind."""

import random
import sys
import time
import traceback
from pathlib import Path

import atheris

SLOW = 1.0  # seconds of CPU for one input, instrumented
LONGEST = 200_000  # bytes


def fuzz(target, seconds, folder):
    seeds, kinds = target.seeds(), set()
    (corpus := folder / "corpus").mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def keep(kind, data, account):
        if kind not in kinds:
            kinds.add(kind)
            (folder / f"found-{kind}").write_bytes(data)
            (folder / f"found-{kind}.txt").write_text(account, errors="replace")

    def run_one(data):
        began = time.process_time()
        try:
            target.check(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            keep(kind, data, traceback.format_exc())
        if (spent := time.process_time() - began) > SLOW:
            keep(f"slow-{spent:.0f}", data, f"{spent:.1f} s of CPU\n")

    def mutate(data, longest, seed):
        rng = random.Random(seed)
        if rng.random() < 0.15:
            return atheris.Mutate(data, min(longest, len(data) + 100))
        return target.mutate(data, rng.choice(seeds), rng)[:longest]

    options = f"-max_total_time={seconds} -max_len={LONGEST} -timeout=30 -print_final_stats=1".split()
    options.append("-entropic_scale_per_exec_time=1")  # or the few long inputs take most of the time
    options.append(f"-artifact_prefix={folder}/found-")
    atheris.Setup([sys.argv[0], *options, str(corpus)], run_one, custom_mutator=mutate)
    atheris.Fuzz()


# Around the whole run, since some modules are imported only when they are first needed.
with atheris.instrument_imports(include=["farpane"]):
    from tests.fuzz.targets import TARGETS

    name, seconds, folder = sys.argv[1:]
    fuzz(TARGETS[name], seconds, Path(folder))
