"""Times each feature against a floor, and prints Markdown tables. docs/developers/performance.md gives the method."""

import argparse
import importlib
import secrets
import time
import traceback
from random import Random
from tempfile import TemporaryDirectory

from tests.bench.installation import install, machine

# The large inputs fill the database, so nothing that uses it comes after them.
SECTIONS = (
    "everyday",
    "play",
    "newcomers",
    "printing",
    "chores",
    "commands",
    "browser",
    "live",
    "memory",
    "large",
    "load",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("only", nargs="*", help="sections and rows to run (default: all)")
    parser.add_argument("--list", action="store_true", help="name the sections and rows")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="use an earlier run's characters")
    parser.add_argument("--seconds", type=float, default=1, help="the time for a light row; others get a multiple")
    parser.add_argument("--cases", action="store_true", help="list each case of a row, the slowest first")
    parser.add_argument("--case", default="", metavar="TEXT", help="keep only the cases with this in their name")
    parser.add_argument("--profile", action="store_true", help="print a profile of the timed calls in this process")
    parser.add_argument("--pdfs", type=int, default=500, help="how many the memory row prints")
    parser.add_argument("--install-peer", action="store_true", help="install dungeon-sheets under .venv/peer")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="musterbook-bench-") as folder:
        install(folder)
        return run_rows(parser, options)


def run_rows(parser, options):
    from config.startup import tune_gc
    from tests.bench.report import figures
    from tests.bench.rows import ROWS, Run

    for section in SECTIONS:
        importlib.import_module(f"tests.bench.{section}")
    tune_gc()
    only = {name for each in options.only for name in each.split(",")}
    if unknown := only - {*SECTIONS, *ROWS}:
        parser.error(f"there is no section or row called {', '.join(sorted(unknown))}; --list names them")
    rows = {name: row for name, row in ROWS.items() if not only or only & {name, row[0]}}
    run, began, failed = Run(options.seed, options), time.monotonic(), []
    if options.list:
        for name, (section, title, _) in rows.items():
            run.tables.add({"Section": section, "Row": name, "Work": title})
        return 0

    print(f"Seed {run.seed}. {machine()}.")
    spent = dict.fromkeys((section for section, _, _ in rows.values()), 0)
    for name, (section, _, lines) in rows.items():
        run.chance, start = Random(f"{run.seed} {name}"), time.monotonic()
        try:
            for line in lines(run):
                run.tables.add(line)
        except Exception:
            failed.append(name)
            run.tables.say(f"The row {name} failed.\n{traceback.format_exc()}")
        spent[section] += time.monotonic() - start
    if run.floors:
        run.tables.add({"Over the whole run": "The floor", **figures(run.floors)})
    sections = ", ".join(f"{section} {seconds:.0f}" for section, seconds in spent.items())
    run.tables.say(f"It took {time.monotonic() - began:.0f} s ({sections}).")
    return f"These rows failed: {', '.join(failed)}." if failed else 0


if __name__ == "__main__":
    raise SystemExit(main())
