"""Prints a long file in a process of its own, where it holds nobody's GIL and leaves no memory behind."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from characters.sheets.paper.jobs import render_cards, render_party
from characters.sheets.paper.order import Paper, Pdf, Printed
from rulesets.core.evaluation import evaluate

RENDERERS = {"party": render_party, "cards": render_cards}
COMMAND = [sys.executable, "-P", "-m", "characters.sheets.paper.apart"]
BEAT = 0.5
"""Seconds between reports."""


def render_apart(
    kind: str, printed: Sequence[Printed], paper: Paper, title: str, go_on: Callable[[int], bool]
) -> Pdf | None:
    """`go_on` is told at each beat how many characters are laid out. None if it says no, or if the process dies."""
    # An evaluation cannot be pickled, but the file that it was made from can.
    files = [vars(each) | {"evaluation": each.evaluation.character} for each in printed]
    order = pickle.dumps((kind, files, paper, title))
    heard: list[Any] = [0]
    child = subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def talk() -> None:
        assert child.stdin
        assert child.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), child.stdout:
            with child.stdin:
                child.stdin.write(order)
            while not isinstance(heard[-1], Pdf):
                heard.append(pickle.load(child.stdout))

    listener = threading.Thread(target=talk, daemon=True)
    listener.start()
    try:
        while listener.is_alive() and go_on(max(each for each in heard if isinstance(each, int))):
            listener.join(BEAT)
    finally:
        child.kill()
        child.wait()
    return heard[-1] if isinstance(heard[-1], Pdf) else None


def _obey() -> None:
    def say(news: object) -> None:
        pickle.dump(news, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    if sys.platform != "win32":
        os.nice(5)
    kind, files, paper, title = pickle.load(sys.stdin.buffer)
    printed = [Printed(**each | {"evaluation": evaluate(each["evaluation"])}) for each in files]
    say(RENDERERS[kind](printed, paper, title, lambda done, total: say(done)))


if __name__ == "__main__":
    try:
        _obey()
    except (BrokenPipeError, EOFError):
        os._exit(1)  # Whoever asked has been killed.
