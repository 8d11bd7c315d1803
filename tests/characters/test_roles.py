"""Every address of the site, tried as every role. An address that is not listed here fails the test."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLPattern, get_resolver, reverse

from characters.api.urls import api
from characters.models import ApiToken, Character
from characters.services import portraits
from rulesets.core.entries import Entry
from tests.characters.api.support import ApiClient
from tests.characters.campaign_support import SampleCampaign, new_user_client, rolled_back
from tests.characters.files import picture
from tests.characters.support import edit, fresh, make, url

GM, OWNER, FELLOW, REMOVED, STRANGER, VISITOR, NOBODY = ROLES = (
    "GM",
    "owner",
    "fellow player",
    "removed player",
    "stranger",
    "share visitor",
    "signed out",
)
NONE = set()
TRUSTED = {GM, OWNER}
PARTY = {GM, OWNER, FELLOW}
SIGNED_IN = PARTY | {REMOVED, STRANGER}
ALL = set(ROLES)

# Each name with its arguments, then who may GET it and who may POST to it. None: nobody, as it has no such method.
PAGES = {
    "home": ([], ALL, None),
    "help": ([], ALL, None),
    "primer": (["ail"], ALL, None),
    "guide": (["players/player-guide"], ALL, None),
    "blank_sheets": ([], ALL, None),
    "blank_pdf": (["ail"], ALL, None),
    "blank_paper": (["ail"], ALL, None),
    "paper_styles": (["ail"], ALL, None),
    "schema": (["archive"], ALL, None),
    "invitation": (["invitation"], ALL, ALL),
    "invitation_picture": (["invitation"], ALL, None),
    "site_picture": ([], ALL, None),
    "account_signup": ([], ALL, ALL),
    "account_login": ([], ALL, ALL),
    "account_reset_password": ([], ALL, ALL),
    "account_logout": ([], ALL, ALL),
    "account_change_password": ([], SIGNED_IN, SIGNED_IN),
    "unsent_form": (["campaign"], NONE, SIGNED_IN),  # Any id does: no form is kept under it.
    "bin": ([], SIGNED_IN, None),
    "start": (["ail"], SIGNED_IN, SIGNED_IN),
    "campaigns": ([], SIGNED_IN, SIGNED_IN),
    "dismiss_removals": ([], None, SIGNED_IN),
    "data": ([], SIGNED_IN, SIGNED_IN),
    "account_archive": ([], SIGNED_IN, None),
    "delete_account": ([], SIGNED_IN, SIGNED_IN),
    "tokens": ([], SIGNED_IN, SIGNED_IN),
    "revoke_token": (["token"], None, {OWNER}),
    # Without a real token, a mail server or an administrator, these let nobody in. Their own tests have those.
    "account_set_password": ([], NONE, NONE),
    "sign_up_link": (["guess"], NONE, NONE),
    "account_reset_password_from_key": (["MQ", "guess"], NONE, NONE),
    "email_address": ([], NONE, NONE),
    "account_confirm_email": (["guess"], NONE, NONE),
    "administration": ([], NONE, None),
    "make_sign_up_link": ([], None, NONE),
    "cancel_sign_up_links": ([], None, NONE),
    "deactivate_account": (["user"], None, NONE),
    "reactivate_account": (["user"], None, NONE),
    "make_reset_link": (["user"], None, NONE),
    # One character
    "sheet": (["character"], PARTY, None),
    "pdf": (["character"], PARTY, None),
    "paper": (["character"], PARTY, None),
    "print": (["character"], PARTY, TRUSTED),
    "text": (["character"], PARTY, None),
    "portrait": (["character"], PARTY, None),
    "edit_portrait": (["character"], {OWNER}, {OWNER}),
    "kept_portrait": (["character", "portrait_tag"], {OWNER}, None),
    "file": (["character"], TRUSTED, None),
    "history": (["character"], TRUSTED, None),
    "version": (["character", "version"], TRUSTED, {OWNER}),
    "history_entry": (["character", "version"], TRUSTED, None),
    "earlier_texts": (["character"], TRUSTED, {OWNER}),
    "ledger": (["character"], TRUSTED, None),
    "advance": (["character"], TRUSTED, None),
    "career": (["character"], TRUSTED, TRUSTED),
    "spend": (["character", 1], TRUSTED, TRUSTED),
    "plan": (["character"], {OWNER}, None),
    "plan_part": (["character", 1], {OWNER}, {OWNER}),
    "gear_list": (["character"], TRUSTED, None),
    "play": (["character"], PARTY, None),
    "service_worker": ([], ALL, None),
    "manifest": (["character"], TRUSTED, None),
    "play_notes": (["character"], TRUSTED, TRUSTED),
    "play_action": (["character", "pool"], None, TRUSTED),
    "standing": (["character"], None, TRUSTED),
    "updates": (["character"], TRUSTED, {OWNER}),
    "resume": (["character"], {OWNER}, None),
    "step": (["character", "concept"], {OWNER}, {OWNER}),
    **dict.fromkeys(("share", "copy", "delete", "restore", "submit"), (["character"], None, {OWNER})),
    "rename": (["character"], {OWNER}, {OWNER}),
    "erase": (["binned"], None, {OWNER}),
    "review": (["character"], {GM}, {GM}),
    **dict.fromkeys(
        ("shared", "shared_pdf", "shared_paper", "shared_print", "shared_text", "shared_portrait"),
        (["link"], {VISITOR}, None),
    ),
    "shared_picture": (["link"], {VISITOR}, None),
    # One campaign
    **dict.fromkeys(("roster", "roster_csv", "content", "rolls", "people"), (["campaign"], PARTY, None)),
    **dict.fromkeys(("add_character", "shared_list"), (["campaign"], PARTY, PARTY)),
    "rules": (["campaign"], PARTY, {GM}),
    "digest": (["campaign"], {GM}, {GM}),
    "discord": (["campaign"], {GM}, {GM}),
    "about_campaign": (["campaign"], {GM}, {GM}),
    "leave": (["campaign"], None, PARTY),
    "bring": (["campaign", "free"], None, {OWNER}),
    **dict.fromkeys(
        ("creation_dice", "invitation_code", "export_pack", "campaign_archive", "screen"),
        (["campaign"], {GM}, None),
    ),
    **dict.fromkeys(
        ("change_invitation", "delete_campaign", "delete_notes", "allow_content"), (["campaign"], None, {GM})
    ),
    **dict.fromkeys(
        ("import_content", "import_preview", "grants", "campaign_print", "npcs"), (["campaign"], {GM}, {GM})
    ),
    "hand_back": (["campaign"], None, {GM}),
    "member": (["campaign", "member"], None, {GM}),
    "screen_action": (["campaign", "roll"], None, {GM}),
    "encounters": (["campaign"], {GM}, None),
    "encounter_action": (["campaign", "create"], None, {GM}),
    "add_stat_block": (["campaign", "encounter"], {GM}, {GM}),
    "stat_block": (["campaign", "encounter", "block"], {GM}, {GM}),
    "sessions": (["campaign"], PARTY, None),
    "session": (["campaign", 1], PARTY, {GM}),
    "export_table": (["campaign", "trait", "csv"], {GM}, None),
    "content_template": (["campaign", "trait", "csv"], {GM}, None),
    "add_entry": (["campaign", "trait"], {GM}, {GM}),
    "edit_entry": (["campaign", "trait", "salt"], {GM}, {GM}),
    "delete_entry": (["campaign", "trait", "salt"], {GM}, {GM}),
    "adopt_entry": (["campaign", "character", "trait", "test-deadeye"], {GM}, {GM}),
    "print_job": (["campaign", "cards"], {GM}, {GM}),
    "print_job_pdf": (["campaign", "cards"], {GM}, None),
    "campaign_paper": (["campaign", "cards"], {GM}, None),
}

CALLS = {
    **dict.fromkeys(
        ("GET /games", "GET /games/{game}", "GET /games/{game}/content", "POST /games/{game}/random", "POST /check"),
        SIGNED_IN,
    ),
    **dict.fromkeys(("GET /characters", "POST /characters", "GET /campaigns"), SIGNED_IN),
    **{f"GET /characters/{{pk}}{more}": PARTY for more in ("", "/dice", "/sheet.pdf")},
    **{f"GET /characters/{{pk}}/{more}": TRUSTED for more in ("export", "play", "rolls")},
    **{f"POST /characters/{{pk}}/{more}": TRUSTED for more in ("pools", "rolls", "money", "items")},
    **{f"POST /characters/{{pk}}/{more}": {OWNER} for more in ("finish", "dice/{name}")},
    **{f"{method} /characters/{{pk}}": {OWNER} for method in ("PUT", "DELETE")},
    "POST /characters/{pk}/advances": {GM},
    "DELETE /characters/{pk}/advances/last": {GM},
    **{f"GET /campaigns/{{pk}}/{more}": PARTY for more in ("roster", "content", "rolls")},
}


class Scene:
    def __init__(self):
        table = self.table = SampleCampaign("ail")
        table.campaign.store_entries([Entry(kind="trait", id="salt", name="Salt")])
        character = self.character = table.seat(table.ann)
        edit(character, character.document, event="Something")
        Character.objects.filter(pk=character.pk).update(share_token="the-link")
        portraits.save_portrait(character, JPEG)
        gone, binned = table.add_member("Rex"), make(table.ann.user, "ail")
        table.gm.post(table.url("member", gone.member.pk), {"do": "remove"})
        table.ann.post(url("delete", binned))
        ApiToken.issue(table.ann.user, "Hers")
        self.clients = dict(
            zip(ROLES, (table.gm, table.ann, table.bo, gone, new_user_client("Sam"), Client(), Client()), strict=True)
        )
        encounter = table.campaign.encounters.create(name="Ambush")
        table.campaign.sessions.create(number=1)
        self.arguments = {
            "encounter": encounter.pk,
            "block": encounter.blocks.create(data={"name": "Guard", "pools": [{"name": "Stress"}]}).pk,
            "campaign": table.campaign.pk,
            "character": character.pk,
            "portrait_tag": character.portrait_tag,
            "free": make(table.ann.user, "ail").pk,
            "binned": binned.pk,
            "version": character.versions.last().pk,
            "member": table.bo.member.pk,
            "user": table.bo.user.pk,
            "token": ApiToken.objects.get().pk,
            "invitation": table.campaign.invitation,
        }

    def admits(self, role, method, name, arguments):
        """None if the address has no such method."""
        client = Client()
        client.cookies.load(self.clients[role].cookies.output(header="", attrs=[], sep=";"))
        known = self.arguments | {"link": "the-link" if role == VISITOR else "a-guess"}
        with rolled_back():
            answer = client.generic(method, reverse(name, args=[known.get(each, each) for each in arguments]))
        assert answer.status_code < 500
        to_sign_in = (
            answer.get("Location", "").startswith(f"{reverse('account_login')}?next=/") and name != "invitation"
        )
        return None if answer.status_code == 405 else not (answer.status_code in (403, 404) or to_sign_in)


JPEG = portraits.shrink_portrait(SimpleUploadedFile("portrait", picture().read()))


@pytest.fixture
def scene(db):
    return Scene()


def test_every_address_is_listed():
    def names(patterns):
        for each in patterns:
            if isinstance(each, URLPattern):
                yield each.name
            elif each.namespace != "api":
                yield from names(each.url_patterns)

    assert sorted(names(get_resolver().url_patterns)) == sorted(PAGES)
    paths = api.get_openapi_schema()["paths"]
    assert {f"{method.upper()} {path.removeprefix('/api/v1')}" for path in paths for method in paths[path]} == set(
        CALLS
    )


@pytest.mark.parametrize("name", PAGES)
def test_a_page_admits_its_roles_and_no_others(scene, name):
    arguments, *allowed = PAGES[name]
    for method, roles in zip(("GET", "POST"), allowed, strict=True):
        admitted = {role for role in ROLES if scene.admits(role, method, name, arguments)}
        assert (method, admitted) == (method, roles or NONE)


@pytest.mark.parametrize("name", [name for name, (arguments, *_) in PAGES.items() if arguments == ["character"]])
def test_an_npc_is_no_players_business(scene, name):
    scene.arguments["character"] = scene.table.start_character(scene.table.gm, npc=True).pk
    assert not any(scene.admits(role, method, name, ["character"]) for role in ALL - {GM} for method in ("GET", "POST"))


@pytest.mark.parametrize("call", CALLS)
def test_an_api_call_admits_its_roles_and_no_others(scene, call):
    method, path = call.split()
    character = fresh(scene.character)
    pk = scene.table.campaign.pk if path.startswith("/campaigns") else character.pk
    body = {
        "/characters/{pk}/pools": {"pool": "focus", "amount": -1},
        "/characters/{pk}/money": {"amount": 1, "label": "Tip"},
        "/characters/{pk}": character.file,
    }.get(path, {})
    admitted = set()
    for role, client in scene.clients.items():
        address = path.format(pk=pk, game="ail", name="none")
        with rolled_back():
            if role in SIGNED_IN:
                answer = ApiClient(client.user)(method, address, body, revision=character.revision)
            else:
                answer = client.generic(method, f"/api/v1{address}")
        assert answer.status_code < 500
        admitted |= set() if answer.status_code in (401, 404) else {role}
    assert admitted == CALLS[call]
