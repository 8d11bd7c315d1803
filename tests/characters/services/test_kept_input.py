from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from characters.models import KeptInput
from characters.services.kept_input import find_input, keep_input, try_keep_upload
from tests.characters.support import fields_of, make, url


def test_input_is_found_for_its_owner_alone(user, other_user):
    kept = keep_input(user, b"rows")
    assert (find_input(user, kept.pk), find_input(other_user, kept.pk)) == (kept, None)


def test_input_is_gone_after_a_day(user, other_user):
    kept = keep_input(user, b"rows")
    KeptInput.objects.update(kept_at=timezone.now() - timedelta(hours=25))
    assert find_input(user, kept.pk) is None
    keep_input(other_user, b"other rows")
    assert not user.kept_inputs.exists()


def test_a_sixth_upload_pushes_out_the_first_and_no_form(user):
    keep_input(user, b"[]", action="/campaigns/")
    for name in "abcdef":
        keep_input(user, b"rows", name=name)
    assert sorted(map(str, user.kept_inputs.all())) == ["/campaigns/", *"bcdef"]


def test_an_upload_of_over_ten_megabytes_is_not_kept(user):
    assert try_keep_upload(user, SimpleUploadedFile("large.zip", bytes(10_000_001))) is None


def test_a_refused_character_file_need_not_be_chosen_again(player, user, settings):
    file = SimpleUploadedFile("pirate.json", player.get(url("file", make(user, "cradle"))).content)
    settings.RATES_APPLY = True
    rates = settings.RATES
    settings.RATES = rates | {"transfer": (0, 60)}
    refused = player.post(reverse("data"), {"file": file})
    assert (refused.status_code, "pirate.json" in refused.text) == (429, True)
    settings.RATES = rates
    player.post(reverse("data"), fields_of(refused))
    assert user.characters.count() == 2


def test_another_users_upload_cannot_be_named_in_a_form(player, other_user):
    kept = keep_input(other_user, b"{}", name="secret.json")
    answer = player.post(reverse("data"), {"kept-file:file": kept.pk})
    assert ("Choose a file" in answer.text, "secret.json" in answer.text) == (True, False)
