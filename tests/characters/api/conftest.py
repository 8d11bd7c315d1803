import pytest

from tests.characters.api.calling import Program


@pytest.fixture
def api(user):
    return Program(user)
