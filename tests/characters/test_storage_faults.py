"""On a full disk, or a busy or read-only database, reads go on and writes say what is wrong."""

import io
import shutil
import sqlite3
import weakref
import zipfile
from contextlib import closing, contextmanager
from decimal import Decimal
from unittest import mock

import psycopg
import pytest
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.urls import reverse
from pytest_django.asserts import assertContains

from characters.common import storage
from characters.models import ApiToken, Character, RateCount
from characters.services import character_export, trade
from characters.services.access import Access
from characters.services.rates import allow
from tests.characters.api.support import ApiClient
from tests.characters.support import make
from tests.characters.test_roles import GM, OWNER, PAGES, Scene
from tests.conftest import PASSWORD
from tests.support import case

pytestmark = pytest.mark.django_db(transaction=True)
STATUSES = {"full": 507, "busy": 503, "read-only": 503}


@pytest.fixture(autouse=True)
def _no_earlier_fault(monkeypatch):
    monkeypatch.setattr(storage, "_last_seen", {})


@contextmanager
def setting(change, back):
    with connection.cursor() as cursor:
        cursor.execute(change)
        try:
            yield
        finally:
            cursor.execute(back)


def failing(fault):
    """Make every write fail with the driver's own error. The tests' SQLite is in memory, so it cannot be locked."""
    on_sqlite = connection.vendor == "sqlite"
    if fault == "read-only" and on_sqlite:
        return setting("PRAGMA query_only = 1", "PRAGMA query_only = 0")
    if fault == "read-only":
        return setting("SET default_transaction_read_only = on", "SET default_transaction_read_only = off")

    execute = CursorWrapper._execute

    def execute_reads(cursor, sql, *arguments):
        if not sql.startswith(("INSERT", "UPDATE", "DELETE")):
            return execute(cursor, sql, *arguments)
        error = psycopg.errors.DiskFull() if fault == "full" else psycopg.errors.LockNotAvailable()
        if on_sqlite:
            error = sqlite3.OperationalError(fault)
            error.sqlite_errorcode = sqlite3.SQLITE_FULL if fault == "full" else sqlite3.SQLITE_BUSY
        with connection.wrap_database_errors:
            raise error

    return mock.patch.object(CursorWrapper, "_execute", execute_reads)


@pytest.fixture(params=STATUSES)
def fault(request):
    return request.param


def test_the_api_is_read(user, fault):
    api = ApiClient(user)
    make(user, "ail")
    with failing(fault):
        assert api.get("/characters")["count"] == 1


@pytest.mark.slow
def test_a_pdf_is_made(player, user, fault):
    character = make(user, "ail")
    with failing(fault):
        assert player.get(reverse("pdf", args=[character.pk])).content.startswith(b"%PDF")


def test_an_archive_is_downloaded_with_no_temporary_file(player, user, fault, monkeypatch):
    make(user, "ail")
    monkeypatch.setattr("tempfile.tempdir", "/nowhere")
    with failing(fault):
        data = b"".join(player.get(reverse("account_archive")).streaming_content)
    assert len(zipfile.ZipFile(io.BytesIO(data)).namelist()) == 2


def test_a_page_with_a_waiting_message_is_shown(player, fault):
    new = "nine blue kettles"
    player.post(reverse("account_change_password"), {"oldpassword": PASSWORD, "password1": new, "password2": new})
    with failing(fault):
        assertContains(player.get(reverse("home")), "Your password is changed")


@pytest.mark.slow
def test_no_page_needs_a_write_to_be_shown():
    scene = Scene()
    known = scene.arguments | {"link": "the-link"}
    failed = []
    with failing("read-only"):
        for name, (arguments, readers, _) in PAGES.items():
            for role in {GM, OWNER} & (readers or set()):
                answer = scene.clients[role].get(reverse(name, args=[known.get(each, each) for each in arguments]))
                answer.getvalue()  # A stream does its work only now.
                if answer.status_code >= 500:
                    failed.append(name)
    assert not failed


def test_an_export_adds_up_though_money_changes_while_it_is_read(player, user, monkeypatch):
    character = make(user, "cradle")
    filter_payments = character_export.filter_payments

    def pay_first(events):
        """Pay after the purse was read, and before the payments are."""
        monkeypatch.setattr(character_export, "filter_payments", filter_payments)
        trade.change_money(Access(character, user, None), Decimal(5), "Loot")
        return filter_payments(events)

    monkeypatch.setattr(character_export, "filter_payments", pay_first)
    exported = player.get(reverse("file", args=[character.pk])).json()["record"]["play"]
    assert exported["state"]["money"] == exported["ledger"][0]["amount"] == "5"


def test_a_rate_that_is_used_up_still_holds(user, fault, settings):
    settings.RATES = {"pdf": (1, 60)}
    allow(user, "pdf")
    with failing(fault):
        assert not allow(user, "pdf")


def test_a_form_gets_a_page_that_names_the_fault(player, fault):
    with failing(fault):
        answer = player.post(reverse("tokens"), {"name": "Bot"})
    assertContains(answer, f"is {fault}, so that was not saved", status_code=STATUSES[fault])
    assert answer.text.startswith("<!DOCTYPE html>")


def test_a_script_gets_plain_text(player, fault):
    with failing(fault):
        answer = player.post(reverse("tokens"), {"name": "Bot"}, headers={"HX-Request": "true"})
    assertContains(answer, f"is {fault}", status_code=STATUSES[fault])
    assert answer["Content-Type"].startswith("text/plain")


def test_the_api_gets_json(user, fault):
    api = ApiClient(user)
    with failing(fault):
        answer = api("POST", "/characters", case("ail"))
    assert answer.status_code == STATUSES[fault]
    assert f"is {fault}" in answer.json()["detail"]
    assert answer.get("Retry-After") == ("5" if fault == "busy" else None)


def test_signing_in_names_the_fault_and_not_a_rate(client, user, fault):
    with failing(fault):
        answer = client.post(reverse("account_login"), {"login": "Robin", "password": PASSWORD})
    assertContains(answer, f"is {fault}", status_code=STATUSES[fault])


def test_a_session_that_cannot_be_saved_names_the_fault(player, fault, settings):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    with failing(fault):
        assertContains(player.post(reverse("tokens")), f"is {fault}", status_code=STATUSES[fault])


def test_the_database_s_own_refusal_is_recognised(user):
    """SQLite is given no more pages. On PostgreSQL another connection holds the table."""
    api = ApiClient(user)
    file = case("ail")
    file["choices"]["story"] = "Once more. " * 9_000
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        with setting("PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1000000000"):
            assert api("POST", "/characters", file).status_code == 507
    else:
        with closing(connection.copy()) as other, other.cursor() as cursor, pytest.MonkeyPatch.context() as patch:
            patch.setattr(storage, "LOCK_WAIT_MS", 50)
            cursor.execute(f"BEGIN; LOCK TABLE {Character._meta.db_table} IN EXCLUSIVE MODE")
            assert api("POST", "/characters", file).status_code == 503
        connection.close()
    assert not Character.objects.exists()


def test_bookkeeping_is_written_when_it_can_be(user):
    ApiClient(user)("POST", "/games/ail/random")
    assert ApiToken.objects.get().used_on
    assert RateCount.objects.get().uses == 1


def test_bookkeeping_hides_no_other_error():
    with pytest.raises(ZeroDivisionError):
        storage.try_write(lambda: 1 / 0)


def test_health_is_not_ok_when_the_data_folder_has_no_room(client, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assertContains(client.get("/health/"), "The disk is full.", status_code=507)


def test_health_is_not_ok_after_a_write_found_no_room(client, player):
    with failing("full"):
        player.post(reverse("tokens"), {"name": "Bot"})
    assert client.get("/health/").status_code == 507


def test_the_cursor_of_a_failed_begin_is_freed_at_once(tmp_path):
    """Left to the garbage collector, it could be freed on another thread, and stop every write for a while."""
    cursors = []

    def begin(database):
        cursor = database.cursor()
        cursors.append(weakref.ref(cursor))
        cursor.execute("BEGIN IMMEDIATE")

    with closing(sqlite3.connect(tmp_path / "db")) as first, closing(sqlite3.connect(tmp_path / "db", 0)) as second:
        first.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError) as failure:
            begin(second)
        assert (storage.find_fault(failure.value), cursors[0]()) == (storage.BUSY, None)
