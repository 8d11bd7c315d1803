import pytest

from tests.characters.content.support import Group


@pytest.fixture
def group_for(user, other_user):
    """Morgan runs it, and Robin plays."""
    return lambda game: Group(game, other_user, user)


@pytest.fixture
def group(group_for):
    return group_for("cradle")
