import re

from django.urls import reverse

from characters.models import ApiToken


def games(client, secret):
    return client.get("/api/v1/games", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(client, player):
    secret = player.post(reverse("tokens"), {"name": "Bot"}).context["secret"]
    assert games(client, secret) == 200
    assert secret not in player.get(reverse("tokens")).text
    assert secret not in str(list(ApiToken.objects.values()))
    player.post(reverse("revoke_token", args=[ApiToken.objects.get().pk]))
    assert games(client, secret) == 401


def test_nobody_revokes_anothers_token(player, other_user):
    ApiToken.issue(other_user, "Theirs")
    assert player.post(reverse("revoke_token", args=[ApiToken.objects.get().pk])).status_code == 404


def test_a_deactivated_users_token_is_dead(client, user):
    secret = ApiToken.issue(user, "Bot")
    user.is_active = False
    user.save()
    assert games(client, secret) == 401


def test_a_browsers_session_is_no_key_to_the_api(player):
    assert player.get("/api/v1/characters").status_code == 401


def test_the_reference_is_public_and_loads_only_local_files(client, db):
    addresses = re.findall(r'(?:src|href)="(.+?)"', client.get("/api/v1/docs").text)
    assert {client.get(address).status_code for address in addresses} == {200}
    assert all(address.startswith("/static/") for address in addresses)


def test_the_openapi_document_is_public(client, db):
    assert "CharacterData" in client.get("/api/v1/openapi.json").json()["components"]["schemas"]
