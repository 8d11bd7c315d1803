"""Crowds, disturbs and kills the real server on each database. docs/developers/reliability.md gives the method."""

import argparse
import secrets
from concurrent.futures import ThreadPoolExecutor

from tests.bench.installation import DATABASES, apart, machine, start_postgresql
from tests.bench.report import Tables

WRITERS = 8
ONE_TABLE = 6
STALLED_SECONDS = 5
MOST_SHOWN = 10


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.stress", description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--database", choices=DATABASES, help="only this one")
    parser.add_argument("--players", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=15, help="how long the crowd plays; 0 leaves it out")
    parser.add_argument("--imported", type=int, default=2000, help="characters imported during play; 0 leaves it out")
    parser.add_argument("--kills", type=int, default=20, help="0 leaves them out")
    options = parser.parse_args()
    databases, tables, faults = [options.database] if options.database else DATABASES, Tables(), []
    print(f"Seed {options.seed}. {machine()}.")
    if "PostgreSQL" in databases:
        start_postgresql()

    def report(database, line, found):
        tables.add({"Database": database, **line})
        faults.extend(f"{database}: {fault}" for fault in found)

    def killings(database):
        return apart(database, "tests.bench.crowd:killings", options.seed, WRITERS, options.kills)

    for database in databases if options.seconds else ():
        crowd = (options.seed, options.players, options.seconds, True)
        report(database, *apart(database, "tests.bench.crowd:throng", *crowd))
    for database in databases if options.imported else ():
        table = (options.seed, ONE_TABLE, STALLED_SECONDS, options.imported)
        report(database, *apart(database, "tests.bench.crowd:disturbed_throng", *table))
    if options.kills:
        # Side by side, since nothing here is timed and most of it is waiting for a start.
        with ThreadPoolExecutor() as pool:
            for database, outcome in zip(databases, pool.map(killings, databases), strict=True):
                report(database, *outcome)
    for fault in faults[:MOST_SHOWN]:
        tables.say(fault)
    return f"Faults: {len(faults)}." if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
