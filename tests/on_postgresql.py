"""`pytest -p tests.on_postgresql` runs the tests that use a database on PostgreSQL, and deselects the others."""

import os

from tests import postgresql

os.environ[postgresql.UNDER_TEST] = "1"

DATABASE_FIXTURES = {"db", "transactional_db", "server", "running_server"}


def pytest_report_header():
    return "database: PostgreSQL"


def pytest_collection_modifyitems(config, items):
    def uses_a_database(item):
        return item.get_closest_marker("django_db") or DATABASE_FIXTURES.intersection(item.fixturenames)

    config.hook.pytest_deselected(items=[item for item in items if not uses_a_database(item)])
    items[:] = filter(uses_a_database, items)
