from random import Random

import pytest

from characters.services.dice import RANDOM
from tests.characters.gathering import Gathering


@pytest.fixture(autouse=True)
def _seeded_dice(monkeypatch):
    """The server's dice fall the same way on every run."""
    seeded = Random(0)
    for source in ("random", "getrandbits"):
        monkeypatch.setattr(RANDOM, source, getattr(seeded, source))


@pytest.fixture
def table_for(db):
    """Makes a campaign of a game, with a GM and two players."""
    return Gathering
