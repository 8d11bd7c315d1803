from random import Random

import pytest

from characters.services.dice import RANDOM
from tests.characters.campaign_support import SampleCampaign


@pytest.fixture(autouse=True)
def _seeded_dice(monkeypatch):
    """The server's dice fall the same way on every run."""
    seeded = Random(0)
    for source in ("random", "getrandbits"):
        monkeypatch.setattr(RANDOM, source, getattr(seeded, source))


@pytest.fixture
def make_campaign(db):
    """Call this with a game's id to make a campaign with a GM and two players."""
    return SampleCampaign
