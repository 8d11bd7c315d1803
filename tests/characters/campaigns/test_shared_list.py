from rulesets.core.game import SharedList, games
from tests.characters.support import Tab, fresh, text_of


def name(table, client, theme):
    return text_of(client.post(table.url("shared_list"), {"name": theme}, follow=True))


def test_the_gm_names_the_first_theme_and_each_player_one(make_campaign):
    table = make_campaign("ail")
    assert "The GM names the first theme, and then" in name(table, table.ann, "Debt")
    for client, theme in ((table.gm, "The war"), (table.ann, "Debt"), (table.ann, "Home"), (table.bo, "DEBT")):
        name(table, client, theme)
    table.bo.post(table.url("shared_list"), {"drop": "Debt"})
    table.campaign.refresh_from_db()
    assert [theme["name"] for theme in table.campaign.themes] == ["The war", "Debt"]


def test_the_grid_shows_every_stance_whether_stated_there_or_in_the_wizard(make_campaign):
    table = make_campaign("ail")
    ione, zed = table.seat(table.ann), table.seat(table.bo, answers={"name": "Zed"})
    name(table, table.gm, "The war")
    name(table, table.ann, "Debt")
    table.ann.post(
        table.url("shared_list"), {"character": ione.pk, "item": ["The war", "Debt"], "response": ["Lost", ""]}
    )
    tab = Tab(table.bo, zed, "details")
    assert tab.fields["themes/theme"] == ["The war", "Debt", ""]
    tab.post({"themes/stance": ["", "Never again", ""]})

    assert "Ione Marsh Lost Not stated Zed Not stated Never again" in text_of(table.gm.get(table.url("shared_list")))
    assert fresh(zed).is_finished


def test_nobody_speaks_for_anothers_character(make_campaign):
    table = make_campaign("ail")
    ione = table.seat(table.ann)
    name(table, table.gm, "The war")
    table.bo.post(table.url("shared_list"), {"character": ione.pk, "item": "The war", "response": "For it"})
    assert "themes" not in fresh(ione).file["choices"]


def test_a_game_without_a_shared_list_has_no_such_page(make_campaign):
    table = make_campaign("cradle")
    assert table.gm.get(table.url("shared_list")).status_code == 404


def test_the_page_keeps_its_released_address(make_campaign):
    assert make_campaign("ail").url("shared_list").endswith("/themes/")


def test_any_game_can_declare_a_list_in_its_own_words(make_campaign, monkeypatch):
    game = games()["cradle"]
    oaths = SharedList("oaths", "Oaths", item="oath", response="pledge")
    create = game.create

    def create_with_oaths(build):
        pirate = create(build)
        build.lines(oaths.key, oaths.title, columns=oaths.columns, offered=build.campaign_rules.shared_items)
        return pirate

    monkeypatch.setitem(vars(game), "shared_list", oaths)
    monkeypatch.setitem(vars(game), "create", create_with_oaths)
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    name(table, table.gm, "No quarter")
    table.ann.post(table.url("shared_list"), {"character": pirate.pk, "item": "No quarter", "response": "Sworn"})

    assert fresh(pirate).file["choices"]["oaths"] == [{"oath": "No quarter", "pledge": "Sworn"}]
    assert "Your oath" in text_of(table.ann.get(table.url("shared_list")))
