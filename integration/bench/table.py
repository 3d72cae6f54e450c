"""Printing figures beside their goals."""

import math
import statistics
import time


def timed(call, *args, **kwargs):
    began = time.perf_counter()
    call(*args, **kwargs)
    return time.perf_counter() - began


def p95(samples):
    return sorted(samples)[math.ceil(len(samples) * 0.95) - 1]


def row(work, value, unit, goal=None, note=""):
    verdict = "" if goal is None else f"goal {goal:g}, {'met' if value <= goal else 'MISSED'}"
    print(f"{work:<62}{value:>9.2f} {unit:<4}{verdict:<20}{note}", flush=True)


def timings(work, seconds, goal=None):
    """A row for the 95th percentile."""
    ms = [1000 * each for each in seconds]
    row(f"{work}, p95", p95(ms), "ms", goal, f"median {statistics.median(ms):.1f}, n={len(ms)}")
