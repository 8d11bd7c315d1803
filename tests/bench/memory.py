"""The resident memory of a real worker as it prints."""

import re
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path

from django.conf import settings

from tests.bench.cast import starting_characters
from tests.bench.installation import NO_RATES
from tests.bench.printing import BARE_PAGE, new_pdf
from tests.bench.report import verdict
from tests.bench.rows import row
from tests.bench.timing import sample
from tests.bench.visitor import over_loopback
from tests.server import serving

MOST = 1.5
FLAT = 1.05
BARE = """
import sys
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from weasyprint import HTML

settings.configure()
get_wsgi_application()
HTML(string=sys.argv[1]).write_pdf()
print(open("/proc/self/status").read())
"""


def _megabytes(status):
    found = re.search(r"VmRSS:\s+(\d+)", status)
    return int(found[1]) * 1024 / 1e6 if found else 0


def _worker(server):
    """The largest of the server's children."""
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    children = [pid for each in lists for pid in each.read_text().split()]
    return max(_megabytes(Path(f"/proc/{pid}/status").read_text()) for pid in children)


@row("Memory of a worker")
def worker_memory(run):
    bare = _megabytes(subprocess.check_output([sys.executable, "-c", BARE, BARE_PAGE], text=True))
    players, count, sizes = list(starting_characters(run.chance)), run.options.pdfs, []
    with serving(settings.DATA_DIR, "--workers", "1", env=NO_RATES) as server:
        for _, visitor, _ in players:
            visitor.send = over_loopback(server)
        for case in islice(cycle([new_pdf(*each) for each in players]), count):
            sample(case)
            sizes.append(_worker(server))
    fifth = max(1, count // 5)
    peaks = [max(sizes[start : start + fifth]) for start in range(0, count, fifth)]
    yield {
        "Memory of a worker": f"{count} new PDFs",
        "Peak in each fifth": ", ".join(f"{peak:.0f}" for peak in peaks) + " MB",
        "Growth": f"{peaks[-1] / peaks[0]:.2f} x",
        "Bare process": f"{bare:.0f} MB",
        "Ratio": f"{max(peaks) / bare:.2f} x",
        "Target": f"growth {FLAT} x, ratio {MOST} x",
        "Result": verdict(growth=peaks[-1] <= FLAT * peaks[0], ratio=max(peaks) <= MOST * bare),
    }
