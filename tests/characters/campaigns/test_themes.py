from tests.characters.support import Tab, fresh, text_of


def name(table, client, theme):
    return text_of(client.post(table.url("themes"), {"name": theme}, follow=True))


def test_the_gm_names_the_first_theme_and_each_player_one(table_for):
    table = table_for("ail")
    assert "The GM names the first theme, and then" in name(table, table.ann, "Debt")
    for client, theme in ((table.gm, "The war"), (table.ann, "Debt"), (table.ann, "Home"), (table.bo, "DEBT")):
        name(table, client, theme)
    table.bo.post(table.url("themes"), {"drop": "Debt"})
    table.campaign.refresh_from_db()
    assert [theme["name"] for theme in table.campaign.themes] == ["The war", "Debt"]


def test_the_grid_shows_every_stance_whether_stated_there_or_in_the_wizard(table_for):
    table = table_for("ail")
    ione, zed = table.seat(table.ann), table.seat(table.bo, answers={"name": "Zed"})
    name(table, table.gm, "The war")
    name(table, table.ann, "Debt")
    table.ann.post(table.url("themes"), {"character": ione.pk, "theme": ["The war", "Debt"], "stance": ["Lost", ""]})
    tab = Tab(table.bo, zed, "details")
    assert tab.fields["themes/theme"] == ["The war", "Debt", ""]
    tab.post({"themes/stance": ["", "Never again", ""]})

    assert "Ione Marsh Lost Not stated Zed Not stated Never again" in text_of(table.gm.get(table.url("themes")))
    assert fresh(zed).is_finished


def test_nobody_speaks_for_anothers_character(table_for):
    table = table_for("ail")
    ione = table.seat(table.ann)
    name(table, table.gm, "The war")
    table.bo.post(table.url("themes"), {"character": ione.pk, "theme": "The war", "stance": "For it"})
    assert "themes" not in fresh(ione).file["choices"]


def test_a_game_without_themes_has_no_such_page(table_for):
    table = table_for("cradle")
    assert table.gm.get(table.url("themes")).status_code == 404
