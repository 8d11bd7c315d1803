import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from threading import Event
from unittest.mock import Mock

import pytest
from django.db import IntegrityError, connection, connections
from django.http import Http404
from django.utils import timezone

import tests
from characters.common.errors import Refused
from characters.models import Receipt, User
from characters.services.idempotency import delete_expired_receipts, run_once
from tests.characters.api.support import ApiClient
from tests.config.installation import python
from tests.server import PATIENCE, wait_until

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("result", ["/done/", False, []])
def test_a_resend_gets_the_first_result_and_does_not_run(result):
    operation = Mock(side_effect=[result, "second"])
    assert [run_once("key", operation), run_once("key", operation)] == [result, result]
    assert operation.call_count == 1


def test_a_request_without_a_key_runs_every_time():
    operation = Mock(side_effect=["first", "second"])
    assert [run_once("", operation), run_once("", operation)] == ["first", "second"]


def test_an_operation_that_wrote_nothing_leaves_no_receipt():
    assert run_once("key", lambda: None) is None
    assert not Receipt.objects.exists()


@pytest.mark.parametrize("key", ["key", ""])
@pytest.mark.parametrize("error", [Refused, IntegrityError])
def test_a_failed_operation_leaves_neither_its_writes_nor_a_receipt(key, error):
    def write_and_fail():
        User.objects.create_user("Kit")
        raise error

    with pytest.raises(error):
        run_once(key, write_and_fail)
    assert (User.objects.count(), Receipt.objects.count()) == (0, 0)


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()")
        return bool(cursor.fetchall())


@pytest.mark.postgresql_only
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("second_outcome", ["/second/", None, Refused, Http404])
def test_both_halves_of_a_double_click_at_once_give_one_result(user, second_outcome):
    """Left to run, the second half would write again, find nothing to do, be refused or find its object gone."""
    outcome = Mock(side_effect=["/first/", second_outcome])
    first_is_writing = Event()
    first_may_commit = Event()

    def operation():
        User.objects.select_for_update().get(pk=user.pk)
        first_is_writing.set()
        first_may_commit.wait(PATIENCE)
        return outcome()

    def click():
        with closing(connections["default"]):
            return run_once("key", operation)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(click)
        first_is_writing.wait(PATIENCE)
        second = pool.submit(click)
        wait_until(someone_waits_for_a_lock)
        first_may_commit.set()
    assert (first.result(), second.result()) == ("/first/", "/first/")


@pytest.mark.parametrize(("days", "kept"), [(29, {"form", "api"}), (31, {"api"}), (10_000, {"api"})])
def test_only_a_forms_receipt_is_deleted_after_30_days(monkeypatch, days, kept):
    run_once("form", lambda: "/done/")
    run_once("api", lambda: 1, expires=False)
    later = timezone.now() + timedelta(days=days)
    monkeypatch.setattr(timezone, "now", lambda: later)
    delete_expired_receipts()
    assert set(Receipt.objects.values_list("key", flat=True)) == kept


def test_an_api_tokens_receipt_never_expires(make_campaign):
    table = make_campaign("ad-astra")
    ApiClient(table.ann.user)("POST", f"/characters/{table.seat(table.ann).pk}/rolls", {"dice": "d6", "token": "1"})
    assert Receipt.objects.get().expires_at is None


def test_a_gm_and_a_player_who_choose_the_same_api_token_each_get_their_own_roll(make_campaign):
    table = make_campaign("ad-astra")
    path = f"/characters/{table.seat(table.ann).pk}/rolls"
    ApiClient(table.gm.user)("POST", path, {"dice": "d6", "label": "Poison", "secret": True, "token": "1"})
    answer = ApiClient(table.ann.user)("POST", path, {"dice": "d6", "label": "Jump", "token": "1"})
    assert answer.json()["label"] == "Jump"


RELEASED = Path(tests.__file__).parent / "frozen" / "1" / "musterbook.sqlite3.gz"
DAMAGE_TAMSIN = """
import json
from django.test import Client
from characters.models import Character
client = Client(headers={"Authorization": "Bearer frozen", "Host": "localhost"})
path = f"/api/v1/characters/{Character.objects.get(name='Tamsin Vor').pk}/pools"
left = {}
for token in ("pool", "new"):
    answer = client.post(path, {"pool": "hp", "amount": -5, "token": token}, "application/json").json()
    left[token] = next(pool["left"] for pool in answer["pools"] if pool["key"] == "hp")
print(json.dumps(left))
"""


@pytest.mark.slow
def test_an_api_token_that_the_first_release_counted_is_not_counted_again(tmp_path):
    """Under the token "pool", the release took 5 of Tamsin Vor's 17 hit points."""
    (tmp_path / "musterbook.sqlite3").write_bytes(gzip.decompress(RELEASED.read_bytes()))
    left = json.loads(python(tmp_path, DAMAGE_TAMSIN, {"DATABASE_URL": ""}))
    assert left == {"pool": 17 - 5, "new": 17 - 5 - 5}
