import multiprocessing
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from characters.accounts.account_deletion import delete_account
from characters.models import Campaign, Character, Member, PrintJob, Seat
from characters.sheets.paper import Pdf
from characters.sheets.printing import jobs
from tests.characters.sheets.paper import renderers
from tests.characters.sheets.paper.reading import Reading
from tests.characters.support import text_of, url

HTMX = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def waiting(monkeypatch):
    """Jobs that are started but not yet run. A thread could not see this test's transaction."""
    works = []
    monkeypatch.setattr(jobs, "run_in_thread", works.append)
    return works


def start(table, kind="party", reader="gm", **more):
    form = {"size": "a4", "kind": kind, "party": table.character.pk, "cards": table.npc.pk}
    return getattr(table, reader).post(url("campaign_print", table.campaign), form | more, follow=True)


def progress(table, headers=None):
    return table.gm.get(url("print_job", table.campaign, "party"), headers=headers)


def result(table, kind="party", reader="gm"):
    return getattr(table, reader).get(url("print_job_pdf", table.campaign, kind))


@pytest.mark.slow
def test_the_party_comes_behind_its_roster(table, waiting):
    Campaign.objects.update(rulings={"core_per": 0})
    page = start(table)
    assert "0 of 1 laid out" in page.text
    assert "Check again" in page.text
    assert (progress(table, HTMX).status_code, result(table).status_code) == (200, 302)
    waiting.pop()()
    assert "data-tag" not in progress(table, HTMX).text
    assert "Check again" not in progress(table).text
    roster, sheet = Reading(result(table).content).pages
    assert all(words in roster for words in ("Long Dark", "Ilse Kade", "Robin"))
    assert "Rulings in force" in sheet
    assert not any(words in roster + sheet for words in ("Villain", "Informer", "token"))


@pytest.mark.slow
def test_cards_have_secrets_on_request_and_report_missing_letters(table, waiting):
    Character.objects.filter(pk=table.npc.pk).update(
        file=table.npc.file | {"choices": table.npc.file["choices"] | {"concept": "\U0010fffd"}}
    )
    start(table, "cards", secrets="on")
    waiting.pop()()
    text = Reading(result(table, "cards").content).text
    assert ("Villain" in text, "Coward" in text, "Ilse" in text) == (True, True, False)
    assert "U+10FFFD" in table.gm.get(url("print_job", table.campaign, "cards")).text
    Member.objects.filter(role="owner").update(role="player")
    assert result(table, "cards").status_code == 404


@pytest.mark.parametrize("address", [["campaign_print"], ["print_job", "cards"], ["print_job_pdf", "cards"]])
def test_only_gms_may_ask(table, address):
    address = url(address[0], table.campaign, *address[1:])
    for client in (table.owner, table.fellow, table.stranger):
        assert {client.get(address).status_code, client.post(address).status_code} - {405} == {404}
    assert table.visitor.get(address).url.startswith(reverse("account_login"))
    assert table.gm.put(address).status_code == 405
    assert url("campaign_print", table.campaign) not in table.fellow.get(url("roster", table.campaign)).text


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"kind": "poster"}, "Choose the party's sheets or the NPC cards"),
        ({"size": "a3"}, "Choose A4 or Letter"),
        ({"party": []}, "Tick at least one"),
        ({"party": "\x00nonsense"}, "no longer in the campaign"),
        ({"party": list(range(101))}, "at most 100 characters"),
    ],
)
def test_a_malformed_order_is_refused_by_name(table, form, cause):
    answer = start(table, **form)
    assert (answer.status_code, cause in text_of(answer), PrintJob.objects.count()) == (400, True, 0)


def test_a_job_whose_worker_was_killed_says_so_and_gives_up_its_slot(table, monkeypatch):
    monkeypatch.setattr(jobs, "SLOTS", 1)
    start(table)
    assert "busy with other long files" in start(table, reader="co_gm").text
    PrintJob.objects.update(heard_at=F("heard_at") - timedelta(seconds=31))
    assert "Printing stopped before the file was ready" in progress(table).text
    assert "0 of 1 laid out" in start(table, reader="co_gm").text


@pytest.mark.slow
@pytest.mark.parametrize("render", [renderers.die, renderers.hang])
def test_a_process_that_dies_or_overruns_ends_the_job(table, waiting, monkeypatch, render):
    monkeypatch.setitem(jobs.RENDERERS, "party", render)
    monkeypatch.setattr(jobs, "TIME_LIMIT", timedelta(seconds=1))
    start(table)
    waiting.pop()()
    assert "Printing stopped" in progress(table).text
    assert PrintJob.objects.get().slot is None
    assert multiprocessing.active_children() == []


@pytest.mark.slow
def test_a_job_that_is_stopped_or_replaced_makes_nothing(table, waiting):
    start(table)
    start(table, size="letter")
    waiting.pop(0)()
    assert PrintJob.objects.get().running
    table.gm.post(url("print_job", table.campaign, "party"))
    waiting.pop()()
    assert not PrintJob.objects.exists()


@pytest.fixture
def instant(monkeypatch):
    """Jobs finish without a worker."""
    monkeypatch.setattr(jobs, "render_in_worker", lambda *arguments: Pdf(b"The file"))


@pytest.fixture
def printed(table, waiting, instant):
    """The GM has a finished file of each kind."""
    for kind in ("party", "cards"):
        start(table, kind)
        waiting.pop()()


def kept_files():
    return sorted(PrintJob.objects.filter(finished=True).values_list("kind", flat=True))


def test_a_file_is_only_for_the_gm_who_asked(table, printed):
    assert result(table).content == b"The file"
    assert result(table, reader="co_gm").status_code == 302


def test_erasing_a_character_erases_only_the_files_that_show_it(table, printed):
    table.character.delete()
    assert kept_files() == ["cards"]


def test_erasing_a_character_while_it_prints_leaves_no_file(table, waiting, instant):
    start(table)
    table.character.delete()
    waiting.pop()()
    assert not PrintJob.objects.exists()


def test_deleting_a_former_players_account_erases_the_files_that_show_their_character(table, printed):
    Seat.objects.filter(character=table.character).delete()
    Member.objects.filter(user=table.character.owner).delete()
    delete_account(table.character.owner)
    assert kept_files() == ["cards"]


def test_deleting_a_gms_account_erases_their_files(table, printed):
    delete_account(table.npc.owner)
    assert kept_files() == []


@pytest.mark.django_db(transaction=True)
def test_a_character_erased_just_before_the_job_is_saved_is_refused(table, monkeypatch):
    def erase_meanwhile(*arguments):
        Character.objects.filter(pk=table.character.pk).delete()

    monkeypatch.setattr(jobs, "build_printed", erase_meanwhile)
    assert "no longer in the campaign" in start(table).text
    assert not PrintJob.objects.exists()


def test_a_file_is_not_handed_out_after_a_day(table, printed):
    PrintJob.objects.update(started_at=F("started_at") - timedelta(days=1))
    assert "no longer kept" in table.gm.get(result(table).url).text


def test_a_new_job_deletes_the_expired_files(table, printed):
    PrintJob.objects.filter(kind="cards").update(started_at=F("started_at") - timedelta(days=1))
    start(table, reader="co_gm")
    assert kept_files() == ["party"]


def test_a_job_over_the_rate_is_told_to_wait(table, settings):
    settings.RATES = settings.RATES | {"pdf": (1, 60)}
    start(table)
    answer = start(table)
    assert (answer.status_code, answer["Retry-After"], "Wait a minute" in answer.text) == (429, "60", True)


def test_the_page_stops_listening_when_the_job_is_gone(table):
    assert "data-tag" not in progress(table, HTMX).text
