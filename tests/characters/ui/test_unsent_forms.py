"""A form that is sent, without JavaScript, after its sign-in has ended."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from characters.models import KeptInput
from tests.characters.support import Controls, fields_of, fresh, make, press, url
from tests.conftest import PASSWORD

STORY = 'Born adrift.\r\n\r\nSold for "salt" & <b>water</b>.'
SEND = {"class": "btn btn-primary"}


def sign_in(browser, user, page=None):
    page = page or browser.get(reverse("account_login"))
    return press(browser, page, SEND, {"login": user.username, "password": PASSWORD})


@pytest.fixture
def browser(user):
    client = Client(enforce_csrf_checks=True)
    sign_in(client, user)
    return client


@pytest.fixture
def pirate(user):
    return make(user, "cradle")


@pytest.fixture
def send_story(browser, pirate):
    """Open the wizard now, and return a function that sends its form later."""
    address = url("step", pirate, "details")
    fields = fields_of(browser.get(address)) | {"story": STORY}
    return lambda changes=None, **options: browser.post(address, fields | (changes or {}), follow=True, **options)


def story_of(character):
    return fresh(character).document.answer("story")


def end_session():
    Session.objects.all().delete()


def test_a_step_is_saved_after_signing_in_and_confirming(browser, user, pirate, send_story):
    end_session()
    offer = sign_in(browser, user, send_story())
    assert story_of(pirate) is None
    press(browser, offer, SEND)
    assert story_of(pirate).splitlines() == STORY.splitlines()


def test_a_step_is_kept_when_every_cookie_is_gone(browser, user, pirate, send_story):
    browser.cookies.clear()
    press(browser, sign_in(browser, user, send_story()), SEND)
    assert story_of(pirate)


def test_a_stale_csrf_token_needs_only_the_confirming_press(browser, user, pirate, send_story):
    end_session()
    sign_in(browser, user)
    offer = send_story()
    assert story_of(pirate) is None
    press(browser, offer, SEND)
    assert story_of(pirate)


def test_a_form_that_was_sent_is_no_longer_kept(browser, user, send_story):
    end_session()
    press(browser, sign_in(browser, user, send_story()), SEND)
    assert not KeptInput.objects.exists()


def test_a_form_can_be_discarded(browser, user, pirate, send_story):
    end_session()
    press(browser, sign_in(browser, user, send_story()), {"class": "btn btn-quiet"})
    assert (KeptInput.objects.count(), story_of(pirate)) == (0, None)


def test_a_form_whose_page_is_gone_stays_readable(browser, user, pirate, send_story):
    end_session()
    offer = sign_in(browser, user, send_story())
    pirate.delete()
    assert press(browser, offer, SEND).status_code == 404
    assert "Born adrift." in browser.get(offer.request["PATH_INFO"]).text


def test_the_first_page_leads_to_the_form_after_a_sign_in_by_another_way(browser, user, send_story):
    end_session()
    send_story()
    assert url("unsent_form", KeptInput.objects.get()) in Controls(sign_in(browser, user)).links


def test_another_account_that_signs_in_sees_none_of_it(browser, other_user, send_story):
    end_session()
    page = sign_in(browser, other_user, send_story())
    assert (page.status_code, "adrift" in page.text) == (404, False)


def test_a_form_sent_under_another_account_waits_for_its_author(browser, user, other_user, pirate, send_story):
    end_session()
    sign_in(browser, other_user)
    page = send_story()
    assert (page.status_code, "adrift" in page.text) == (404, False)
    press(browser, sign_in(browser, user, press(browser, page, SEND)), SEND)
    assert story_of(pirate)


@pytest.mark.parametrize("signed_in", [True, False])
def test_a_post_from_another_site_is_not_kept(pirate, send_story, signed_in):
    if not signed_in:
        end_session()
    answer = send_story(headers={"Origin": "https://other.example"})
    assert (answer.status_code, KeptInput.objects.count(), story_of(pirate)) == (403, 0, None)


@pytest.mark.parametrize("author", ["", "1", "MQ:1:forged"])
def test_a_form_that_we_did_not_draw_is_not_kept(send_story, author):
    answer = send_story({"form-author": author, "csrfmiddlewaretoken": "x"})
    assert (answer.status_code, KeptInput.objects.count()) == (403, 0)


def test_a_scripts_request_is_left_to_its_queue(send_story):
    end_session()
    send_story(headers={"HX-Request": "true"})
    assert not KeptInput.objects.exists()


@pytest.mark.parametrize("name", ["account_change_password", "delete_account"])
def test_no_password_is_kept(browser, name):
    page = browser.get(reverse(name))
    boxes = dict.fromkeys(re.findall(r'<input type="password" name="([^"]+)"', page.text), PASSWORD)
    end_session()
    browser.post(reverse(name), fields_of(page) | boxes)
    assert boxes
    assert PASSWORD.encode() not in bytes(KeptInput.objects.get().content)


def test_an_upload_comes_back_with_its_form(browser, user, pirate):
    file = SimpleUploadedFile("pirate.json", browser.get(url("file", pirate)).content)
    fields = fields_of(browser.get(reverse("data"))) | {"file": file}
    end_session()
    press(browser, sign_in(browser, user, browser.post(reverse("data"), fields, follow=True)), SEND)
    assert user.characters.count() == 2


def test_a_form_of_play_comes_back(browser, user, pirate):
    page = browser.get(url("play_notes", pirate))
    end_session()
    sign_in_page = press(browser, page, {"id": "notes-save"}, {"notes": "Owes Goran"})
    assert "Owes Goran" in press(browser, sign_in(browser, user, sign_in_page), SEND).text
