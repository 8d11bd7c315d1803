"""Many players at once, on each database."""

from tests.bench.installation import DATABASES, apart
from tests.bench.rows import row

PLAYERS = 100


@row("Requests a second")
def players(run):
    for database in DATABASES:
        line, faults = apart(database, "tests.bench.crowd:throng", run.seed, PLAYERS, 8 * run.options.seconds, False)
        assert not faults, "\n".join(faults)
        yield {"Database": database, **line}
