"""Measuring how much memory a piece of work takes, in a process of its own."""

import subprocess
import sys

PROGRAM = """
import re
from pathlib import Path

def read_peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) * 1024

{setup}
before = read_peak()
{work}
print((read_peak() - before) // 1_000_000)
"""


def measure_growth(setup, work, env=None):
    """Return by how many MB the work raises the peak memory. A child's `ru_maxrss` would start at its parent's."""
    program = PROGRAM.format(setup=setup, work=work)
    return int(subprocess.run([sys.executable, "-c", program], env=env, stdout=subprocess.PIPE, check=True).stdout)
