import json

import pytest

from rulesets.core.game import games
from tests.characters.content.support import MESH, form_with, send, totals
from tests.characters.files import pdf_text
from tests.characters.support import GAMES, fresh, text_of, url


@pytest.mark.parametrize(("game", "kind"), [(game, kind.id) for game in GAMES for kind in games()[game].kinds])
def test_an_entry_of_every_kind_is_added_edited_and_deleted(make_group, game, kind):
    group, rules = make_group(game), games()[game].kind[kind]
    needed = {name: next(iter(rules.options[name])) for name in rules.needs}
    assert "<b>Болт</b> Campaign" in text_of(group.edit(kind, "", name="<b>Болт</b>", **needed))
    group.edit(kind, "bболтb", name="Bolt")
    assert [(entry.id, entry.name) for entry in group.entries(kind).values()] == [("bболтb", "Bolt")]
    group.delete(kind, "bболтb")
    assert not group.entries(kind)


@pytest.mark.parametrize("entry_id", ["laced-ribs", ""])
def test_the_books_figures_replace_a_starter_entry_until_they_are_deleted(group, entry_id):
    assert "in place of the Starter entry" in text_of(group.edit("gear", entry_id, name="laced ribs", cost=7))
    assert group.entries("gear")["laced-ribs"].cost == 7
    group.delete("gear", "laced-ribs")
    assert "Laced Ribs Starter" in text_of(group.player.get(group.url("content"), {"q": "laced"}))


def test_saving_an_imported_entry_untouched_changes_nothing(group):
    entry = {"name": "Odd", "text": "One\nTwo", "keyterm": True, "requires": {"str": 5000}}
    group.load(json.dumps([entry]))
    assert "Nothing was changed" in text_of(group.edit("gear", "odd", text="One\r\nTwo"))


def test_a_line_break_counts_as_one_character_of_an_entrys_text(group):
    lines = ["a" * 999, "b" * 1000]
    group.edit("gear", "", name="Scroll", text="\r\n".join(lines))
    assert group.entries("gear")["scroll"].text == "\n".join(lines)


def test_two_gms_do_not_overwrite_each_other(group):
    group.load(MESH)
    old_page = group.gm.get(group.url("edit_entry", "gear", "mesh"))
    group.edit("gear", "mesh", text="Theirs")
    clash = send(group.gm, old_page, "seen", {"entry-text": "Mine"})
    assert (clash.status_code, group.entries("gear")["mesh"].text) == (409, "Theirs")
    assert "Theirs" in text_of(clash)
    send(group.gm, clash, "seen")
    assert group.entries("gear")["mesh"].text == "Mine"


def test_an_edit_of_an_entry_deleted_meanwhile_is_not_lost(group):
    group.load(MESH)
    old_page = group.gm.get(group.url("edit_entry", "gear", "mesh"))
    group.delete("gear", "mesh")
    send(group.gm, send(group.gm, old_page, "seen", {"entry-text": "Mine"}), "entry-name")
    assert group.entries("gear")["mesh"].text == "Mine"


def test_an_entry_changed_meanwhile_is_not_deleted_unseen(group):
    group.load(MESH)
    old_page = group.gm.get(group.url("delete_entry", "gear", "mesh"))
    group.edit("gear", "mesh", text="Theirs")
    assert (send(group.gm, old_page, "seen").status_code, list(group.entries("gear"))) == (409, ["mesh"])


def test_deleting_an_entry_takes_it_out_of_those_that_mention_it(make_group):
    group = make_group("ail")
    group.load('kind,name,bonuses,requires\nskill,Sailing,,\ntrait,Old Salt,"Sailing +1, Senses +1",Sailing 2', "")
    hero = group.seat({"traits": ["old-salt"], "skills.sailing": 2})
    before = totals(hero)
    assert "These mention it, and will change Old Salt" in text_of(
        group.gm.get(group.url("delete_entry", "skill", "sailing"))
    )
    group.delete("skill", "sailing")
    salt = group.entries("trait")["old-salt"]
    assert (salt.bonuses, salt.requires, totals(hero)) == ({"senses": 1}, {}, before)


@pytest.mark.parametrize(("column", "cell"), [("attack", "Harpoons"), ("roll_bonuses", "Harpoons +1")])
def test_gear_can_still_be_bought_after_the_skill_that_it_rolls_is_deleted(group, column, cell):
    group.load(f"kind,name,difficulty,{column}\nskill,Harpoons,Average,\ngear,Harpoon,,{cell}", "")
    group.delete("skill", "harpoons")
    assert group.seat({"gear.harpoon": 1}).evaluation.errors == []


@pytest.mark.slow
def test_deleted_homebrew_does_not_break_a_sheet(make_group):
    group = make_group("psi-morphs")
    group.load("name,bonuses\nMothkin,Strength +2", "species")
    hero = group.seat({"species": "mothkin"})

    def views():
        roster = group.gm.get(group.url("roster_csv")).text
        sheet = text_of(group.player.get(url("sheet", hero)))
        return (
            roster,
            sheet[sheet.index("Hit points") : sheet.index(" Log ")],
            pdf_text(group.player.get(url("pdf", hero)).content),
        )

    before = views()
    group.delete("species", "mothkin")
    assert views() == before
    assert "Mothkin" in before[2]
    assert totals(hero)["strength"] == 3 + 1 + 2  # Bought, a Balanced body, and the species.
    assert fresh(hero).evaluation.errors == hero.evaluation.errors


def test_a_character_that_never_took_a_copy_gets_one_before_the_entry_goes(group):
    hero = group.seat({"gear.mesh": 1})
    group.load(MESH)
    group.delete("gear", "mesh")
    assert totals(hero)["hp"] == 26 + 2


def test_barring_shows_whom_it_alters_first_and_hides_the_entry_from_players(group):
    hero = group.seat()
    page = group.gm.get(group.url("content"), {"q": "holdout"})
    warning = send(group.gm, page, "was_allowed", {"allowed": []})
    assert "Ilse Kade No longer legal" in text_of(warning)
    assert fresh(hero).evaluation.legal
    barred = send(group.gm, warning, "confirm")
    assert not fresh(hero).evaluation.legal
    assert "Holdout" not in text_of(group.player.get(group.url("content"), {"q": "pistol"}))
    send(group.gm, send(group.gm, barred, "all"), "confirm")
    assert fresh(hero).evaluation.legal


def test_an_old_list_does_not_undo_what_another_gm_barred(group):
    page = group.gm.get(group.url("content"), {"kind": "talent"})
    first, second, *rest = form_with(page, "allowed")["fields"]["allowed"]
    send(group.gm, page, "allowed", {"allowed": [second, *rest]})
    send(group.gm, page, "allowed", {"allowed": [first, *rest]})
    group.campaign.refresh_from_db()
    assert set(group.campaign.barred) == {first, second}


def test_the_form_takes_what_an_item_does_in_play(group):
    pools = {"spends_0": "hp", "spends_0_amount": "All", "restores_0": "vessel_hp", "restores_0_amount": "2d4"}
    group.edit("gear", "", name="Zap", uses=3, attack="skill:gunnery", **pools)
    zap = group.entries("gear")["zap"]
    assert (zap.spends, zap.restores, zap.uses, zap.attack) == ({"hp": "all"}, {"vessel_hp": "2d4"}, 3, "skill:gunnery")


@pytest.mark.parametrize(
    ("name", "amount", "cause"),
    [
        ("spends", "2d4", "from 1 to 999, or all"),
        ("spends", "0", "from 1 to 999"),
        ("restores", "lots", "dice such as"),
    ],
)
def test_the_form_says_what_is_wrong_with_an_amount(group, name, amount, cause):
    assert cause in text_of(group.edit("gear", "", name="Zap", **{f"{name}_0": "hp", f"{name}_0_amount": amount}))


def test_saving_an_entry_with_uses_untouched_changes_nothing(group):
    entry = {"name": "Odd", "spends": {"hp": 1}, "restores": {"any": "d6"}, "uses": 2, "carries": ["fire"]}
    group.load(json.dumps([entry]))
    assert "Nothing was changed" in text_of(group.edit("gear", "odd"))
