"""Renderers that go wrong. A worker imports this module, so it must not need Django's settings."""

import os
import time


def die(*arguments):
    os._exit(1)


def hang(*arguments):
    time.sleep(600)
