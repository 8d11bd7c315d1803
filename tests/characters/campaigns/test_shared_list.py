from characters.services.approval import get_approval
from rulesets.core.game import SharedList, games
from tests.characters.support import Controls, Tab, fresh, text_of


def name(table, client, theme):
    return text_of(client.post(table.url("shared_list"), {"name": theme}, follow=True))


def respond(table, client, character, item, response, **more):
    fields = {"character": character.pk, "item": item, "was": "", "response": response}
    return client.post(table.url("shared_list"), fields | more, follow=True)


def test_the_gm_names_the_first_theme_and_each_player_one(make_campaign):
    table = make_campaign("ail")
    assert "The GM names the first theme, and then" in name(table, table.ann, "Debt")
    for client, theme in ((table.gm, "The war"), (table.ann, "Debt"), (table.ann, "Home"), (table.bo, "DEBT")):
        name(table, client, theme)
    table.bo.post(table.url("shared_list"), {"drop": "Debt"})
    table.campaign.refresh_from_db()
    assert [theme["name"] for theme in table.campaign.shared_items] == ["The war", "Debt"]


def test_the_grid_shows_every_stance_whether_stated_there_or_in_the_wizard(make_campaign):
    table = make_campaign("ail")
    ione, zed = table.seat(table.ann), table.seat(table.bo, answers={"name": "Zed"})
    name(table, table.gm, "The war")
    name(table, table.ann, "Debt")
    respond(table, table.ann, ione, "The war", "Lost")
    tab = Tab(table.bo, zed, "details")
    assert tab.fields["themes/theme"] == ["The war", "Debt", ""]
    tab.post({"themes/stance": ["", "Never again", ""]})

    assert "Ione Marsh Lost Not stated Zed Not stated Never again" in text_of(table.gm.get(table.url("shared_list")))
    assert fresh(zed).is_finished


def test_nobody_speaks_for_anothers_character(make_campaign):
    table = make_campaign("ail")
    ione = table.seat(table.ann)
    name(table, table.gm, "The war")
    respond(table, table.bo, ione, "The war", "For it")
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
    respond(table, table.ann, pirate, "No quarter", "Sworn")

    assert fresh(pirate).file["choices"]["oaths"] == [{"oath": "No quarter", "pledge": "Sworn"}]
    assert "Your oath" in text_of(table.ann.get(table.url("shared_list")))


def test_adding_a_theme_also_saves_a_stance_typed_on_the_same_page(make_campaign):
    table = make_campaign("ail")
    ione = table.seat(table.ann)
    name(table, table.gm, "The war")
    page = respond(table, table.ann, ione, "The war", "Lost", name="Debt", add="")
    assert "Ione Marsh Lost Not stated" in text_of(page)


def test_a_refused_theme_is_handed_back_with_the_stances(make_campaign):
    table = make_campaign("ail")
    ione = table.seat(table.ann)
    name(table, table.gm, "The war")
    fields = Controls(respond(table, table.ann, ione, "The war", "Lost", name="THE WAR")).forms[-1]["fields"]
    assert (fields["name"], fields["was"], fields["response"]) == (["THE WAR"], [""], ["Lost"])


def test_a_stance_on_a_theme_that_was_withdrawn_meanwhile_is_saved(make_campaign):
    table = make_campaign("ail")
    ione = table.seat(table.ann)
    respond(table, table.ann, ione, "The war", "Lost")
    assert fresh(ione).file["choices"]["themes"] == [{"theme": "The war", "stance": "Lost"}]


def test_a_stance_that_was_changed_elsewhere_is_overwritten_only_by_saving_again(make_campaign):
    table = make_campaign("ail")
    ione = table.seat(table.ann)
    name(table, table.gm, "The war")
    respond(table, table.ann, ione, "The war", "Lost")
    clash = respond(table, table.ann, ione, "The war", "Won")
    assert (clash.status_code, "“Lost”" in clash.text) == (409, True)
    table.ann.post(table.url("shared_list"), Controls(clash).forms[-1]["fields"])
    assert fresh(ione).file["choices"]["themes"] == [{"theme": "The war", "stance": "Won"}]


def withdraw_debt(make_campaign):
    """Withdraw a theme on which an approved character has a stance, and return that character."""
    table = make_campaign("ail", shared_items=[{"name": "Debt", "by": None}])
    stances = [{"theme": "Debt", "stance": "Pay it"}, {"theme": "War", "stance": "End it"}]
    hero = table.seat(table.ann, answers={"themes": stances})
    table.post_review(hero, "approve")
    table.gm.post(table.url("shared_list"), {"drop": "Debt"})
    return fresh(hero)


def test_a_withdrawn_theme_comes_off_every_sheet(make_campaign):
    assert withdraw_debt(make_campaign).document.answer("themes") == [{"theme": "War", "stance": "End it"}]


def test_withdrawing_a_theme_takes_no_approval_away(make_campaign):
    assert get_approval(withdraw_debt(make_campaign)).state == "approved"


def test_the_history_keeps_the_stance_on_a_withdrawn_theme(make_campaign):
    assert any("Pay it" in str(version.read_file()) for version in withdraw_debt(make_campaign).versions.all())
