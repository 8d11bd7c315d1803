"""The kinds of row. Each decorator registers a function under its name, in the section that its module names."""

import cProfile
import pstats
from dataclasses import dataclass, field
from random import Random

from tests.bench.report import Tables, figures, ms, verdict
from tests.bench.timing import FLOOR, Samples, measure

ROWS = {}
"""Name to section, title, and a function of a `Run` that yields lines."""
EVERYDAY = 6
"""The most floors that an everyday request may take."""
LARGE = 50
"""The most floors that any request may take at ten times the usual size."""


@dataclass
class Run:
    seed: int
    options: object
    tables: Tables = field(default_factory=Tables)
    floors: Samples = field(default_factory=Samples)
    chance: Random = None

    def measure(self, groups, main, patience=1):
        """`main` is the group that is profiled, and listed case by case."""
        options = self.options
        groups = groups | {main: [case for case in groups[main] if options.case in case.label]}
        if not groups[main]:
            raise SystemExit(f"No case has {options.case!r} in its name. --cases lists them.")
        profiler = cProfile.Profile() if options.profile else None
        taken = measure(groups, options.seconds * patience, main, profiler)
        self.floors += taken[FLOOR]
        if options.cases:
            for label, samples in taken[main].by_case():
                self.tables.add({"Case": label, **figures(samples), "Ratio": _times(samples, taken[FLOOR])})
        if profiler:
            self.tables.say(f"Profile of {len(taken[main])} calls. Times under the profiler are not figures.")
            stats = pstats.Stats(profiler)
            stats.sort_stats("cumulative").print_stats(r"/(characters|rulesets|config)/", 30)
            stats.strip_dirs().sort_stats("cumulative").print_stats(40).sort_stats("tottime").print_stats(20)
        return taken


def row(title):
    def register(function, lines=None):
        ROWS[function.__name__.replace("_", "-")] = (function.__module__.rpartition(".")[2], title, lines or function)
        return function

    return register


def timed(title, most=None, *, patience=1):
    """For a function that yields cases, and pairs of a name and a case to compare them to in place of the floor.

    `most` bounds every case's ratio to the floor or, as a pair of a bound and a name, to that other case.
    """

    def decorate(function):
        def lines(run):
            made = list(function(run))
            others = {each[0]: [each[1]] for each in made if isinstance(each, tuple)}
            taken = run.measure(
                {title: [each for each in made if not isinstance(each, tuple)], **others}, title, patience
            )
            ours, bases = taken[title], list(others) or [FLOOR]
            label, worst = ours.by_case()[0]
            bound, against = most if isinstance(most, tuple) else (most, FLOOR)
            base = taken[against if against in bases else bases[0]]
            result = "" if not bound else "not compared"
            if bound and against in bases:
                most_seconds = bound * base.median
                result = verdict(time=ours.median <= most_seconds, slowest_case=worst.median <= most_seconds)
            yield {
                "Work": title,
                **figures(ours),
                "Ratio": "; ".join(f"{_times(ours, taken[name])} {name} ({ms(taken[name].median)})" for name in bases),
                "Slowest case": f"{label}: {_times(worst, base)}",
                "Target": f"{bound:.2g} x {against}" if bound else "",
                "Result": result,
            }

        return row(title)(function, lines)

    return decorate


def grown(title, size, *, with_progress=()):
    """For a function of a run and a size that yields cases.

    Those named in `with_progress` may take longer than the target, since their page shows that work is under way.
    """

    def decorate(function):
        def lines(run):
            return compared(run, title, function(run, size // 10), function(run, size), with_progress)

        return row(title)(function, lines)

    return decorate


def compared(run, title, small_cases, large_cases, with_progress=()):
    for lesser, case in zip(list(small_cases), list(large_cases), strict=True):
        if run.options.case not in case.label:
            continue
        taken = run.measure({"small": [lesser], "large": [case]}, "large", 0.6)
        small, large = taken["small"], taken["large"]
        result = verdict(time=large.median <= LARGE * taken[FLOOR].median)
        yield {
            "Large input": f"{title}: {case.label}",
            **figures(large),
            "Floors": _times(large, taken[FLOOR]),
            "At a tenth": ms(small.median) + f", {small.queries} queries" * bool(small.queries),
            "Growth": f"{large.median / small.median:.2f} x",
            "Target": f"{LARGE} x {FLOOR}",
            "Result": "longer, with progress" if result != "met" and case.label in with_progress else result,
        }


def _times(samples, base):
    ratio = samples.median / base.median
    return f"{ratio:,.{2 if ratio < 10 else 1}f} x"
