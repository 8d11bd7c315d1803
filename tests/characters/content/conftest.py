import pytest

from tests.characters.content.support import ContentCampaign


@pytest.fixture
def make_group(user, other_user):
    """Morgan runs it, and Robin plays."""
    return lambda game: ContentCampaign(game, other_user, user)


@pytest.fixture
def group(make_group):
    return make_group("cradle")
