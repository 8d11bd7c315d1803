from urllib.parse import urlencode

import pytest
from django.core.management import call_command
from django.db import connection
from django.http import HttpResponse
from django.test import Client
from django.urls import path, reverse
from pytest_django.asserts import assertContains

from config import urls
from tests import postgresql

pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__)]

urlpatterns = [
    path("echo/", lambda request: HttpResponse(f"{request.user} sent {sum(map(len, request.POST.values()))}")),
    path("broken/", lambda request: 1 / 0),
    *urls.urlpatterns,
]


def post_form(client, **fields):
    return client.post("/echo/", urlencode(fields), content_type="application/x-www-form-urlencoded")


def test_no_migration_is_missing():
    call_command("makemigrations", "--check", "--dry-run")


def test_djangos_checks_pass():
    call_command("check", fail_level="WARNING")


def test_a_view_is_private_unless_it_says_otherwise(client):
    assert client.get("/echo/").url == reverse("account_login") + "?next=/echo/"


def test_a_signed_in_request_costs_two_queries(player, django_assert_num_queries):
    with django_assert_num_queries(2):
        assertContains(player.get("/echo/"), "Robin")


def test_writes_queue_and_are_durable():
    with connection.cursor() as cursor:
        if postgresql.is_under_test():
            assert cursor.execute("SHOW synchronous_commit").fetchone() == ("on",)
        else:
            assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)  # FULL
            assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)
            assert cursor.execute("PRAGMA busy_timeout").fetchone() == (20_000,)
            assert connection.transaction_mode == "IMMEDIATE"


def test_the_policy_allows_only_our_own_files(client):
    policy = client.get(reverse("account_login"))["Content-Security-Policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_cookies_have_names_of_our_own(player):
    player.get(reverse("account_logout"))
    player.post(reverse("account_logout"))
    assert set(player.cookies) == {"musterbook_session", "musterbook_csrf"}


def test_static_files_need_no_collecting(client, settings):
    games = list(settings.BASE_DIR.glob("rulesets/*/static/*.*"))
    assert games
    for name in ["vendor/fonts/fonts.css", *(f"games/{file.parts[-3]}/{file.name}" for file in games)]:
        assert client.head(f"/static/{name}").status_code == 200


def test_a_form_may_carry_two_longest_stories_in_any_script(player):
    assertContains(post_form(player, old="𠮷" * 100_000, new="𠮷" * 100_000), "sent 200000")


def test_a_larger_form_gets_a_plain_refusal(player):
    assertContains(post_form(player, story="x" * 7_000_000), "too large", status_code=400)


def test_an_unknown_address_gets_a_friendly_page(client):
    assertContains(client.get("/no-such-page/"), "may be mistyped", status_code=404)


def test_a_form_without_its_token_gets_a_friendly_page():
    response = Client(enforce_csrf_checks=True).post(reverse("account_login"))
    assertContains(response, "That form has expired", status_code=403)


def test_a_fault_gets_a_friendly_page_and_is_logged(player, caplog):
    player.raise_request_exception = False
    assertContains(player.get("/broken/"), "Something went wrong", status_code=500)
    assert "ZeroDivisionError" in caplog.text
