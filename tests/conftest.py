import os
from pathlib import Path

import pytest
from django.test import Client
from hypothesis import is_hypothesis_test

from characters.services.discord import client as discord_client
from tests import postgresql
from tests.support import fifth_game  # noqa: F401

PASSWORD = "seven red lanterns"

SLOW_FOLDERS = ("browser", "characters/sheets/paper", "config/backups", "config/commands", "config/server")
"""Most tests in these start a browser, a server or a command, or lay out PDFs."""


def pytest_itemcollected(item):
    """Mark as slow the tests in `SLOW_FOLDERS`, those with a real server, and the property-based ones."""
    in_slow_folder = any(item.path.is_relative_to(Path(__file__).parent / folder) for folder in SLOW_FOLDERS)
    if in_slow_folder or "server" in item.fixturenames or is_hypothesis_test(item.obj):
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    if not postgresql.is_under_test():
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("postgresql_only")])
        items[:] = [item for item in items if not item.get_closest_marker("postgresql_only")]


@pytest.fixture(scope="session", autouse=True)
def _commands_use_the_real_settings():
    """Programs that tests start inherit the temporary data folder, but not the tests' settings."""
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)


@pytest.fixture(scope="session", autouse=True)
def _discord_is_out_of_reach():
    """It is never put back, so that not even a thread that outlives its test can reach Discord."""

    def refuse():
        raise AssertionError("A test that posts to Discord needs the stand-in.")

    discord_client.make_connection = refuse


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
