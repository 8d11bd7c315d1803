"""Hearing what the database announces."""

from contextlib import closing

import pytest

from config.database import changes


@pytest.fixture
def triggers(transactional_db, monkeypatch):
    changes.install_triggers()
    monkeypatch.setattr(changes, "LISTEN_SECONDS", 0.1)
    yield
    changes.drop_triggers()


def list_announced(write):
    """Return the topics that a write announces, or None if that is all of them."""
    with closing(changes.watch_changes()) as watching:
        next(watching)
        write()
        topics = set()
        while (more := next(watching)) != set():
            if more is None:
                return None
            topics |= more
        return topics
