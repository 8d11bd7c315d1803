"""The database announces every write that a live page would show."""

import sqlite3
from contextlib import closing

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Character, PlayEvent, PrintJob, User
from config.database import changes
from tests.characters.api.support import ApiClient
from tests.characters.campaign_support import SampleCampaign, rolled_back
from tests.characters.play.support import act, add_block, change, order, prepare
from tests.characters.support import edit, fresh, url
from tests.config.database.support import list_announced, triggers  # noqa: F401


@pytest.fixture
def table(triggers):  # noqa: F811
    table = SampleCampaign("ad-astra")
    table.tamsin = table.seat(table.ann)
    table.zed = table.seat(table.bo, answers={"name": "Zed"})
    return table


def list_writes(table):
    """Yield one write of each way, with a page that must hear of it."""
    sheet = (table.ann, url("sheet", table.tamsin))
    screen = (table.gm, table.url("screen"))
    roster = (table.ann, table.url("roster"))
    job = (table.gm, table.url("print_job", "party"))
    program = ApiClient(table.ann.user)
    damage = {"pool": "hp", "amount": -1}
    yield "a tap", screen, lambda: change(table.ann, table.tamsin, "hp", -1)
    yield "undo", screen, lambda: act(table.ann, table.tamsin, "undo", event_id=PlayEvent.objects.latest("id").pk)
    yield "the API", sheet, lambda: program("POST", f"/characters/{table.tamsin.pk}/pools", damage)
    yield "a fellow's tap", sheet, lambda: change(table.bo, table.zed, "hp", -1)
    yield "the GM's roll", (table.ann, table.url("rolls")), lambda: order(table, "roll", dice="d6")
    yield "an encounter", screen, lambda: prepare(table, "create", name="Ambush")
    yield "a stat block", screen, lambda: add_block(table)
    yield "a session", screen, lambda: order(table, "start_session")
    yield "a fight", sheet, lambda: order(table, "start_fight")
    yield "an edit", roster, lambda: edit(fresh(table.zed), fresh(table.zed).document.with_answers({"name": "Zee"}))
    yield "an approval", sheet, lambda: table.post_review(table.tamsin, "approve")
    wizard = (table.ann, url("step", table.tamsin, "concept"))
    yield "a waiver", wizard, lambda: table.post_review(table.tamsin, "waive", waived="content")
    yield "the rules", sheet, lambda: table.save_rules(rerolls="never")
    yield "a new player", roster, lambda: table.add_member("Cy")
    yield "a new character", roster, lambda: table.seat(table.bo)
    yield "the bin", roster, lambda: table.bo.post(url("delete", table.zed))
    yield "leaving", screen, lambda: table.bo.post(table.url("leave"))
    yield "a print job", job, lambda: PrintJob.objects.create(member=table.gm.member, kind="party", total=2, slot=0)
    yield "its progress", job, lambda: PrintJob.objects.update(done=1)
    yield "removal", roster, lambda: table.gm.post(table.url("member", table.ann.member.pk), {"do": "remove"})
    yield "signing out", sheet, lambda: table.ann.post(reverse("account_logout"))
    yield "deactivation", screen, lambda: User.objects.update(is_active=False)


def test_each_way_of_writing_wakes_the_page_that_shows_it(table):
    for name, (client, path), write in list_writes(table):
        before = client.get(f"{path}?stream")
        assert list_announced(write) & before.topics, name
        assert client.get(f"{path}?stream").content != before.content, name


def test_a_write_wakes_no_page_of_another_table(table):
    other = SampleCampaign("ad-astra")
    followed = other.gm.get(f"{other.url('screen')}?stream").topics
    assert not list_announced(lambda: change(table.ann, table.tamsin, "hp", -1)) & followed


def test_a_write_that_is_rolled_back_announces_nothing(table):
    @transaction.atomic
    def write():
        Character.objects.update(step="concept")
        transaction.set_rollback(True)

    assert list_announced(write) == set()


def test_no_change_is_lost_in_a_burst(table):
    @transaction.atomic
    def write():
        Character.objects.filter(pk=table.tamsin.pk).update(step="concept")
        for _ in range(changes.KEPT_CHANGES):
            Character.objects.filter(pk=table.zed.pk).update(step="concept")

    announced = list_announced(write)
    assert announced is None or f"character {table.tamsin.pk.hex}" in announced


def test_a_second_start_changes_no_trigger(table):
    with CaptureQueriesContext(connection) as queries:
        changes.install_triggers()
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.postgresql_only
def test_triggers_in_another_schema_are_not_taken_for_ours(triggers):  # noqa: F811
    with rolled_back(), connection.cursor() as cursor:
        cursor.execute("CREATE SCHEMA second")
        cursor.execute("CREATE TABLE second.django_session (session_key text)")
        cursor.execute("SET LOCAL search_path = second")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(changes, "WATCHED_MODELS", changes.WATCHED_MODELS[-1:])
            changes.install_triggers()
        cursor.execute("SELECT count(*) FROM pg_trigger WHERE tgrelid = 'second.django_session'::regclass")
        assert cursor.fetchone() == (1,)


def test_sqlites_table_of_changes_stays_short(monkeypatch):
    monkeypatch.setattr(changes, "WATCHED_MODELS", changes.WATCHED_MODELS[-1:])
    [statements] = changes._define_for_sqlite()
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(";".join(["CREATE TABLE django_session (session_key)", *statements]).format(name="one"))
        database.executemany("INSERT INTO django_session VALUES (?)", [[n] for n in range(3 * changes.KEPT_CHANGES)])
        database.execute("DELETE FROM django_session")
        assert database.execute("SELECT count(*) FROM live_change").fetchone() == (changes.KEPT_CHANGES,)
