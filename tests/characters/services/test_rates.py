from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from characters.services.rates import allow

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _two_a_minute(settings):
    settings.RATES = {"pdf": (2, 60), "generate": (2, 60)}


@pytest.fixture
def visit(rf):
    def visit(address="127.0.0.1", forwarded=""):
        request = rf.get("/", REMOTE_ADDR=address, HTTP_X_FORWARDED_FOR=forwarded)
        request.user = AnonymousUser()
        return request

    return visit


def test_each_account_and_action_is_counted_apart(user, other_user):
    assert [allow(user, "pdf") for _ in range(3)] == [True, True, False]
    assert allow(user, "generate")
    assert allow(other_user, "pdf")


def test_the_count_starts_again_however_often_it_was_refused(user, monkeypatch):
    start = timezone.now()
    answers = []
    for seconds in [0, 1, 59, 61, 62, 63]:
        monkeypatch.setattr(timezone, "now", lambda seconds=seconds: start + timedelta(seconds=seconds))
        answers.append(allow(user, "pdf"))
    assert answers == [True, True, False] * 2


def test_a_forwarded_address_counts_only_behind_that_many_proxies(visit, settings):
    def three_visitors(action):
        return [allow(visit(forwarded=f"203.0.113.{n}"), action) for n in range(3)]

    assert three_visitors("pdf") == [True, True, False]
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    assert three_visitors("pdf") == [True, True, True]
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    assert three_visitors("generate") == [True, True, False]


def test_one_ipv6_network_is_one_visitor(visit):
    assert [allow(visit(f"2001:db8::{n}"), "pdf") for n in range(3)] == [True, True, False]


def test_a_page_over_its_rate_says_how_long_to_wait(client, settings):
    settings.SENDS_MAIL = True
    settings.RATES = {"forgotten_password": (1, 3600)}
    _, second = (client.post(reverse("account_reset_password"), {"email": "a@muster.example"}) for _ in range(2))
    assertContains(second, "Wait up to 60 minutes", status_code=429)
    assert second["Retry-After"] == "3600"


def test_the_rates_can_be_lifted(user, settings):
    settings.RATES_APPLY = False
    assert all(allow(user, "pdf") for _ in range(3))
