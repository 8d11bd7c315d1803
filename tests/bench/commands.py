"""Whole processes, from their start."""

import json
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from rulesets.core.generator import generate
from tests.bench.rows import timed
from tests.bench.timing import Case
from tests.characters.support import GAMES
from tests.server import MUSTERBOOK, environment, serving


def _command(*words):
    env = environment(settings.DATA_DIR, {"DJANGO_SETTINGS_MODULE": "config.settings"})
    return partial(subprocess.run, words, env=env, check=True, capture_output=True)


@timed("`musterbook check` on one file", (0.5, "manage.py check"), patience=4)
def check(run):
    for game in GAMES:
        file = settings.DATA_DIR / f"{game}.json"
        file.write_text(json.dumps(generate(game, run.chance).as_json()))
        yield Case(game, _command(MUSTERBOOK, "check", file))
    yield "manage.py check", Case("manage.py", _command(sys.executable, settings.BASE_DIR / "manage.py", "check"))


def _starting(label, folder):
    stack = ExitStack()
    return Case(label, lambda: stack.enter_context(serving(folder(stack))).get("/"), after=lambda _: stack.close())


@timed("`musterbook serve`, to its first page", patience=3)
def start(run):
    yield _starting("used folder", lambda stack: settings.DATA_DIR)


@timed("`musterbook serve` for the first time", patience=0)
def start_first(run):
    yield _starting("empty folder", lambda stack: Path(stack.enter_context(TemporaryDirectory())))
