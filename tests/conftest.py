import os

import pytest
from django.test import Client

from tests import postgresql
from tests.support import fifth_game  # noqa: F401

PASSWORD = "seven red lanterns"


def pytest_collection_modifyitems(config, items):
    if not postgresql.is_under_test():
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("postgresql_only")])
        items[:] = [item for item in items if not item.get_closest_marker("postgresql_only")]


@pytest.fixture(scope="session", autouse=True)
def _commands_use_the_real_settings():
    """Programs that tests start inherit the temporary data folder, but not the tests' settings."""
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)


@pytest.fixture
def user(django_user_model):
    return django_user_model.objects.create_user("Robin", password=PASSWORD)


@pytest.fixture
def other_user(django_user_model):
    return django_user_model.objects.create_user("Morgan", password=PASSWORD)


@pytest.fixture
def player(user):
    """A client signed in as `user`. The `client` fixture stays signed out."""
    client = Client()
    client.force_login(user)
    return client
