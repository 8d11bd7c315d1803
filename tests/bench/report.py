"""Markdown tables."""


def ms(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def kb(size):
    return f"{size / 1000:,.1f} KB" if size else ""


def verdict(**held):
    missed = [name.replace("_", " ") for name, holds in held.items() if not holds]
    return f"**missed** ({', '.join(missed)})" if missed else "met"


def figures(samples):
    return {
        "Median": ms(samples.median),
        "p95": ms(samples.p95),
        "n": len(samples),
        "Queries": samples.queries or "",
        "Sent": kb(samples.size),
    }


class Tables:
    """Prints each line as it comes, under a new heading whenever the columns change."""

    def __init__(self):
        self._columns = None

    def add(self, line):
        if list(line) != self._columns:
            self._columns = list(line)
            print(f"\n| {' | '.join(line)} |\n|{'---|' * len(line)}")
        print(f"| {' | '.join(map(str, line.values()))} |", flush=True)

    def say(self, text):
        self._columns = None
        print(f"\n{text}", flush=True)
