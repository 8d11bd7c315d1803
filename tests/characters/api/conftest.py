import pytest

from tests.characters.api.support import ApiClient


@pytest.fixture
def api(user):
    return ApiClient(user)
