"""Every form of a campaign, posted with some of its fields spoilt or missing."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.characters.campaign_support import rolled_back
from tests.characters.support import GAMES, TYPED, Controls, url

ODD = [
    "",
    " ",
    "\x00",
    "-1",
    "0",
    "1",
    "7",
    "9" * 30,
    "9" * 5000,
    "1e999",
    "NaN",
    "²",
    "a\r\nb",
    "é" * 300,
    "yes ",
    "💥",
]


def forms_of(table):
    game = table.campaign.game
    kind, model = next((kind, entry) for kind, entries in game.shipped.items() for entry in entries.values())
    table.campaign.store_entries([model.model_copy(update={"id": "salt", "name": "Salt"})])
    character = table.seat(table.ann)
    pages = [
        (table.gm, table.url(name))
        for name in ("roster", "rules", "people", "about_campaign", "content", "import_content")
    ]
    pages += [(table.gm, table.url("add_entry", each.id)) for each in game.kinds]
    pages += [(table.gm, table.url(name, kind, "salt")) for name in ("edit_entry", "delete_entry")]
    pages += [(table.gm, url("review", character)), (table.gm, "/campaigns/"), (table.ann, url("sheet", character))]
    pages += [(table.ann, table.url("add_character"))]
    preview = table.gm.post(table.url("import_content"), {"kind": kind, "pasted": "name,text\nSalt,Coarse"})
    pages.append((table.gm, preview.url))
    for entry in character.document.content:
        if entry.source == "custom":
            pages.append((table.gm, table.url("adopt_entry", character.pk, entry.kind, entry.id)))
    if game.shared_list:
        table.gm.post(table.url("shared_list"), {"name": "Debt"})
        pages.append((table.ann, table.url("shared_list")))
    return [
        (client, button.get("formaction", form["action"]), form["fields"] | pressed)
        for client, path in pages
        for form in Controls(client.get(path)).forms
        if form["method"] == "post" and "/accounts/" not in form["action"]
        for button in form["buttons"]
        for pressed in [{button["name"]: button.get("value", "")} if "name" in button else {}]
    ]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_no_spoilt_form_brings_a_server_error(make_campaign, game):
    forms = forms_of(make_campaign(game, rerolls="free"))
    filled = TYPED | {"entry-name": "Pepper", "name": "Pepper", "pasted": "name\nPepper"}

    @settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def post(data):
        client, action, fields = forms[data.draw(st.integers(0, len(forms) - 1))]
        spoilt = data.draw(st.dictionaries(st.sampled_from(sorted(fields)), st.sampled_from([[], *ODD]), max_size=3))
        with rolled_back():
            answer = client.post(action, {name: filled.get(name, value) for name, value in fields.items()} | spoilt)
        assert answer.status_code in (200, 302, 400, 404, 409, 429)

    post()
