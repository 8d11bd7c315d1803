"""The decorators, on small views that save a campaign under the posted name."""

import pytest
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path

from characters.common.errors import Refused, Stale, TooMany
from characters.models import Campaign, Receipt
from characters.ui.decorators import form_action, form_page, get_refusal, once

pytestmark = pytest.mark.urls(__name__)

FORM = {"name": "Voidborn", "token": "one click"}
REFUSALS = {"bad": Refused("It is bad."), "stale": Stale("It is stale."), "hasty": TooMany(60)}


def save(request):
    name = request.POST["name"]
    campaign = Campaign.objects.create(name=name, game_id="cradle")
    if name in REFUSALS:
        raise REFUSALS[name]
    return redirect(f"/saved/{campaign.pk}/")


def show(request):
    return HttpResponse(get_refusal(request))


urlpatterns = [
    path("page/", form_page(once(save), "Nothing was saved.")(show), name="page"),
    path("action/", form_action("page", outcome="Nothing was saved.")(save)),
    path("preview/", once(lambda request: HttpResponse("A preview"))),
]
both_addresses = pytest.mark.parametrize("address", ["/page/", "/action/"])


@both_addresses
def test_a_resend_gets_the_first_redirect_and_changes_nothing(player, address):
    first = player.post(address, FORM | {"csrfmiddlewaretoken": "one mask"})
    second = player.post(address, FORM | {"csrfmiddlewaretoken": "another mask"})
    assert first.url == second.url == f"/saved/{Campaign.objects.get().pk}/"


@both_addresses
def test_a_refusal_leaves_no_write_and_no_receipt(player, address):
    player.post(address, FORM | {"name": "bad"})
    assert (Campaign.objects.count(), Receipt.objects.count()) == (0, 0)


def test_two_users_with_one_token_do_not_collide(player, client, other_user):
    client.force_login(other_user)
    assert player.post("/action/", FORM).url != client.post("/action/", FORM).url


@pytest.mark.parametrize(
    ("address", "changes"), [("/page/", {}), ("/action/", {"name": "Other"}), ("/action/", {"token": "next click"})]
)
def test_another_address_content_or_token_is_no_resend(player, address, changes):
    player.post("/action/", FORM)
    player.post(address, FORM | changes)
    assert Campaign.objects.count() == 2


def test_an_upload_is_a_resend_only_if_its_bytes_are_the_same(player):
    for content in (b"one", b"one", b"two"):
        player.post("/action/", FORM | {"file": SimpleUploadedFile("upload", content)})
    assert Campaign.objects.count() == 2


def test_a_form_without_a_token_counts_every_time(player):
    for _ in range(2):
        player.post("/action/", {"name": "Voidborn"})
    assert Campaign.objects.count() == 2


def test_an_answer_that_is_no_redirect_is_drawn_again(player):
    assert [player.post("/preview/", FORM).text for _ in range(2)] == ["A preview"] * 2


@pytest.mark.parametrize(("name", "status"), [("bad", 400), ("stale", 409)])
def test_a_refused_page_shows_the_reason_under_its_status(player, name, status):
    answer = player.post("/page/", FORM | {"name": name})
    assert (answer.status_code, answer.text) == (status, f"Nothing was saved. It is {name}.")


def test_a_page_refused_for_its_rate_says_when_to_retry(player):
    answer = player.post("/page/", FORM | {"name": "hasty"})
    assert (answer.status_code, answer["Retry-After"]) == (429, "60")


def test_a_refused_action_leads_back_with_the_reason(player):
    answer = player.post("/action/", FORM | {"name": "bad"})
    assert answer.url == "/page/"
    assert [message.message for message in get_messages(answer.wsgi_request)] == ["Nothing was saved. It is bad."]


@pytest.mark.parametrize(("method", "address"), [("GET", "/action/"), ("PUT", "/page/")])
def test_the_wrong_method_is_refused(player, method, address):
    assert player.generic(method, address).status_code == 405
