"""Timing cases in turn with what they are compared to, so that a drift in the machine's speed cancels."""

import gc
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.db import connection

from tests.bench.floor import floor
from tests.bench.in_process import profiling

FLOOR = "floor"
MOST_ROUNDS = 50
ENOUGH_ROUNDS = 3
"""For a median that one pause cannot move. To get them, a row may take four times its time."""
TRANSACTION_CONTROL = ("BEGIN", "SAVEPOINT", "RELEASE", "ROLLBACK")
NEEDS_NO_WARMING = 1.0
"""Seconds. A first call that takes longer is kept as a sample."""


@dataclass
class Case:
    """Only `run` is timed. `after` is given its result, and fails if the work was not done."""

    label: str
    run: Callable
    before: Callable = lambda: None
    after: Callable = lambda result: None


class Sample(NamedTuple):
    label: str
    seconds: float
    queries: int = 0
    size: int = 0


class Samples(list):
    @property
    def median(self):
        return statistics.median(each.seconds for each in self)

    @property
    def p95(self):
        return sorted(each.seconds for each in self)[-(-len(self) * 95 // 100) - 1]

    @property
    def queries(self):
        return max(each.queries for each in self)

    @property
    def size(self):
        return max(each.size for each in self)

    def by_case(self):
        """The slowest first."""
        cases = defaultdict(Samples)
        for each in self:
            cases[each.label].append(each)
        return sorted(cases.items(), key=lambda item: -item[1].median)


def sample(case, profiler=None):
    statements = []

    def count(execute, sql, *arguments):
        statements.append(sql)
        return execute(sql, *arguments)

    case.before()
    with connection.execute_wrapper(count), profiling(profiler):
        began = time.perf_counter()
        result = case.run()
        seconds = time.perf_counter() - began
    case.after(result)
    queries = sum(not sql.startswith(TRANSACTION_CONTROL) for sql in statements)
    return Sample(case.label, seconds, queries, len(getattr(result, "body", b"")))


def measure(groups, seconds, profiled=None, profiler=None):
    """Whole rounds of every case of every group for about so long, with the floor after each case."""
    bare, taken = Case(FLOOR, floor()), defaultdict(Samples)

    def one_round(*, warming=False):
        for name, cases in groups.items():
            for case in cases:
                watcher = profiler if name == profiled else None
                made = sample(case, None if warming else watcher)
                if not warming or (made.seconds > NEEDS_NO_WARMING and not watcher):
                    taken[name].append(made)
                    # Straight after heavy work the processor's caches are cold, and a slow floor would flatter us.
                    bare.run()
                    taken[FLOOR].append(sample(bare))

    gc.collect()  # What setting up left behind is not the cases' to pay for.
    began = time.monotonic()
    one_round(warming=True)
    for _ in range(MOST_ROUNDS):
        rounds = min(len(taken[name]) // len(cases) for name, cases in groups.items())
        if rounds and time.monotonic() - began > seconds * (1 if rounds >= ENOUGH_ROUNDS else 4):
            break
        one_round()
    return taken
