"""A campaign with a GM and a player, and what they do on its content pages."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from characters.models import Campaign, Member
from tests.characters.campaign_support import seat_character
from tests.characters.support import Controls, edit, fresh, make, url
from tests.support import case

MESH = "name,cost,bonuses\nMesh,0.2,hp +2"


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def form_with(response, name):
    return next(
        form
        for form in Controls(response).forms
        if name in form["fields"] or any(button.get("name") == name for button in form["buttons"])
    )


def send(client, response, name, changes=None):
    """Posts the page's form that has this field, or presses its first button of this name."""
    form = form_with(response, name)
    pressed = [{name: button["value"]} for button in form["buttons"] if button.get("name") == name]
    # WSGI hands a path over as Latin-1.
    return client.post(
        form["action"].encode("latin-1").decode(), form["fields"] | (pressed or [{}])[0] | (changes or {}), follow=True
    )


def totals(character):
    return fresh(character).evaluation.values.totals


class ContentCampaign:
    def __init__(self, game, gm, player):
        self.campaign = Campaign.objects.create(name="Long Haul", game_id=game)
        Member.objects.create(campaign=self.campaign, user=gm, role="owner")
        Member.objects.create(campaign=self.campaign, user=player)
        self.gm, self.player, self._player = client_of(gm), client_of(player), player

    def url(self, name, *more):
        return url(name, self.campaign, *more)

    def entries(self, kind):
        self.campaign.refresh_from_db()
        return self.campaign.entries_by_kind().get(kind, {})

    def seat(self, answers=None, content=()):
        """The game's first case, with these answers given at the table."""
        self.campaign.refresh_from_db()
        file = case(self.campaign.game_id)
        character = make(self._player, file | {"content": [*file.get("content", ()), *content]})
        seat_character(character, self.campaign, self._player)
        edit(character, character.document.with_answers(answers or {}))
        return fresh(character)

    def preview(self, given, kind="gear"):
        data = {"pasted": given} if isinstance(given, str) else {"file": SimpleUploadedFile("pack", given)}
        return self.gm.post(self.url("import_content"), {"kind": kind, **data}, follow=True)

    def load(self, given, kind="gear"):
        return send(self.gm, self.preview(given, kind), "confirm")

    def edit(self, kind, entry_id, **fields):
        page = self.gm.get(self.url("edit_entry", kind, entry_id) if entry_id else self.url("add_entry", kind))
        return send(self.gm, page, "entry-name", {f"entry-{name}": value for name, value in fields.items()})

    def delete(self, kind, entry_id):
        return send(self.gm, self.gm.get(self.url("delete_entry", kind, entry_id)), "seen")

    def adopt(self, character, kind, entry_id, **fields):
        return send(self.gm, self.gm.get(self.url("adopt_entry", character.pk, kind, entry_id)), "seen", fields)
