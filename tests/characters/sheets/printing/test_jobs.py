import sys
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from characters.models import Campaign, Character, Copy, Member, PrintJob, Seat
from characters.services.history import record_event
from characters.sheets.paper import Paper, Pdf, Printed, apart
from characters.sheets.printing import jobs
from tests.characters.sheets.paper.reading import Reading
from tests.characters.sheets.paper.samples import small
from tests.characters.support import text_of, url


@pytest.fixture(autouse=True)
def waiting(monkeypatch):
    """Jobs that are started but not yet run. A thread could not see this test's transaction."""
    works = []
    monkeypatch.setattr(jobs, "in_background", works.append)
    return works


def start(table, kind="party", reader="gm", **more):
    form = {"size": "a4", "kind": kind, "party": table.character.pk, "cards": table.npc.pk}
    return getattr(table, reader).post(url("campaign_print", table.campaign), form | more, follow=True)


def progress(table, **query):
    return table.gm.get(url("print_job", table.campaign, "party"), query)


def result(table, kind="party", reader="gm"):
    return getattr(table, reader).get(url("print_job_pdf", table.campaign, kind))


def test_the_party_comes_behind_its_roster_and_again_from_the_cache(table, waiting, renders):
    Campaign.objects.update(rulings={"core_per": 0})
    page = start(table)
    assert "0 of 1 laid out" in page.text
    assert "Check again" in page.text
    assert (progress(table, poll="").status_code, result(table).status_code) == (200, 302)
    waiting.pop()()
    assert progress(table, poll="").status_code == 286
    assert "Check again" not in progress(table).text
    roster, sheet = Reading(result(table).content).pages
    assert all(words in roster for words in ("Long Dark", "Ilse Kade", "Robin"))
    assert "Rulings in force" in sheet
    assert not any(words in roster + sheet for words in ("Villain", "Informer", "token"))
    assert renders == []  # It was made in another process.

    assert "Your file is ready" in start(table).text
    assert result(table, reader="co_gm").status_code == 302
    Campaign.objects.update(name="Short Light")
    assert "0 of 1 laid out" in start(table).text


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


@pytest.mark.parametrize("program", ["raise SystemExit(1)", "import time; time.sleep(600)"])
def test_a_process_that_dies_or_overruns_ends_the_job(table, waiting, monkeypatch, program):
    monkeypatch.setattr(apart, "COMMAND", [sys.executable, "-c", program])
    monkeypatch.setattr(jobs, "LONGEST", timedelta(seconds=1))
    start(table)
    waiting.pop()()
    assert "Printing stopped" in progress(table).text
    assert PrintJob.objects.get().slot is None


def test_a_job_that_is_stopped_or_replaced_makes_nothing(table, waiting):
    start(table)
    start(table, size="letter")
    waiting.pop(0)()
    assert PrintJob.objects.get().running
    table.gm.post(url("print_job", table.campaign, "party"))
    waiting.pop()()
    assert (PrintJob.objects.count(), Copy.objects.count()) == (0, 0)


@pytest.mark.parametrize("when", ["while it prints", "afterwards", "with the account, after leaving"])
def test_no_file_outlives_a_character_in_it(table, waiting, monkeypatch, when):
    monkeypatch.setattr(jobs, "render_apart", lambda *order: Pdf(b"The party"))
    start(table)
    if when == "while it prints":
        table.character.delete()
    waiting.pop()()
    assert Copy.objects.exists() is (when != "while it prints")
    if when == "afterwards":
        table.character.delete()
    elif when != "while it prints":
        record_event(table.character, None, "Joined")
        Seat.objects.filter(character=table.character).delete()
        table.character.owner.delete()
    assert not Copy.objects.exists()
    assert "no longer kept" in progress(table).text


def test_a_file_that_left_the_cache_can_be_made_again(table):
    start(table)
    PrintJob.objects.update(finished=True, slot=None)
    assert "no longer kept" in table.gm.get(result(table).url).text


def test_the_process_reports_how_far_it_is(monkeypatch):
    monkeypatch.setattr(apart, "BEAT", 0.005)
    told = []
    pdf = apart.render_apart("party", [Printed(small("ail"))] * 2, Paper(), "Two", lambda done: not told.append(done))
    assert (told[0], told[-1], len(Reading(pdf).pages)) == (0, 2, 3)
