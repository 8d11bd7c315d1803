"""Renders a long PDF in a process of its own, so that it slows no request and leaves no memory behind."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from characters.sheets.paper.rendering import Progress
from characters.sheets.paper.types import Paper, Pdf, Printed
from rulesets.core.evaluation import evaluate

Renderer = Callable[[Sequence[Printed], Paper, str, Progress], Pdf]
REPORT_SECONDS = 0.5
EXIT_SECONDS = 5


def render_in_worker(
    render: Renderer, printed: Sequence[Printed], paper: Paper, title: str, keep_going: Callable[[int], bool]
) -> Pdf | None:
    """Return the PDF, or None if the process dies or `keep_going` returns false.

    `keep_going` is called about twice a second or more, with the number of characters that are laid out.
    """
    # An evaluation cannot be pickled, so the worker evaluates each character again.
    characters = [vars(each) | {"evaluation": each.evaluation.character} for each in printed]
    # Forking a server that has threads could copy a lock that one of them holds.
    context = multiprocessing.get_context("spawn")
    pipe, workers_end = context.Pipe()
    worker = context.Process(target=_work, args=[workers_end], daemon=True)
    with workers_end:
        worker.start()
    try:
        # Passed as arguments, a large job would block `start` for ever if the worker died before reading it.
        pipe.send((render, characters, paper, title))
        done = 0
        while keep_going(done):
            if pipe.poll(REPORT_SECONDS):
                message = pipe.recv()
                if isinstance(message, Pdf):
                    worker.join(EXIT_SECONDS)  # It removes its temporary fonts as it exits.
                    return message
                done = message
    except (EOFError, OSError):
        return None
    finally:
        worker.kill()
        worker.join()
        pipe.close()
    return None


def _work(pipe: Connection) -> None:
    if sys.platform != "win32":
        os.nice(5)
    with suppress(EOFError, ConnectionError):  # The server has died.
        render, characters, paper, title = pipe.recv()
        printed = [Printed(**each | {"evaluation": evaluate(each["evaluation"])}) for each in characters]
        pipe.send(render(printed, paper, title, lambda done, total: pipe.send(done)))
