"""The fields that say how an entry is used in play, and old copies that lack them."""

import re

import pytest

from rulesets.core.character import CharacterData
from rulesets.core.differences import differences
from rulesets.core.entries import USE_FIELDS, Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import UnreadableError
from rulesets.core.game import games
from rulesets.core.library import Library
from rulesets.core.packs import write_table
from tests.rulesets.core.packs.samples import campaign, cell, entries, fault
from tests.rulesets.support import asks, entry, errors, judge, said, varied
from tests.support import case

HERO = case("ail")
FLOATER = case("cradle")
SHIPPED = [(game, each) for game in games().values() for kind in game.shipped.values() for each in kind.values()]
HAIR_TRIGGER = games()["ail"].shipped["trait"]["hair-trigger"]
OLD_COPY = {name: value for name, value in HAIR_TRIGGER.as_json().items() if name not in USE_FIELDS}


def stored(copy):
    return evaluate(CharacterData.model_validate(varied(HERO, content=[copy], traits=["hair-trigger"])))


def facts(game, **fields):
    return Library(games()[game], ()).option(Entry(id="thing", name="Thing", **fields)).facts


def test_no_shipped_entry_has_a_fault():
    assert [each.id for game, each in SHIPPED if list(Library(game, ()).find_faults(each))] == []


def test_a_shipped_text_that_names_a_cost_has_the_same_number_in_spends():
    costs = [(each, re.search(r"[Ss]pend (\d+)", each.text)) for _, each in SHIPPED]
    assert [each.id for each, cost in costs if cost and list(each.spends.values()) != [int(cost[1])]] == []


def test_every_shipped_weapon_says_what_it_rolls_to_hit():
    assert [each.id for _, each in SHIPPED if "weapons" in each.group.lower() and not each.attack] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"spends": {"focus": 1}}, 'spends "focus", which is not a pool in The Cradle'),
        ({"restores": {"hp": "lots"}}, 'restores "lots", which is not a number, "all" or dice'),
        ({"roll_bonuses": {"hp": 1}}, 'cannot give a bonus on rolls of "hp"'),
        ({"attack": "skill:juggling"}, 'cannot attack with "skill:juggling"'),
    ],
)
def test_a_faulty_use_is_an_error_that_names_the_cause(fields, cause):
    assert cause in said(judge(FLOATER, content=[entry("gear", "zap", **fields)]))


@pytest.mark.parametrize("amount", [0, -1, 1000, True, "2d4", None])
def test_a_cost_must_be_a_count_or_all(amount):
    with pytest.raises(UnreadableError, match=r'spends\.hp is not valid, as it must be a whole number .* "all"\.$'):
        judge(FLOATER, content=[entry("gear", "zap", spends={"hp": amount})])


def test_an_option_says_what_a_use_costs_and_gives():
    fields = {"spends": {"heroism": 1}, "restores": {"hp": "2d4"}, "uses": 3, "roll_bonuses": {"knowledge": 1}}
    assert facts("ad-astra", kind="gear", **fields) == [
        "Costs 1 Heroism",
        "Restores 2d4 Hit points",
        "3 uses",
        "+1 on Knowledge rolls",
    ]


@pytest.mark.parametrize(
    ("game", "kind", "pool", "fact"),
    [("ail", "trait", "focus", "Costs 1 Focus"), ("psi-morphs", "science", "isp_combat", "Costs 1 Combat ISP")],
)
def test_one_point_of_a_pool_is_singular(game, kind, pool, fact):
    assert facts(game, kind=kind, spends={pool: 1}) == [fact]


def test_a_custom_entry_with_another_use_is_another_ask():
    def ask(**fields):
        verdict = judge(HERO, content=[entry("trait", "zap", **fields)], traits=["zap"])
        return next(problem.ask for problem in verdict.problems if problem.ask and problem.key == "traits")

    assert len({ask(), ask(spends={"focus": 1}), ask(spends={"focus": 2}), ask(restores={"focus": 1})}) == 4


def test_a_weapon_brings_along_the_custom_skill_that_it_rolls():
    weapon = Entry(**entry("gear", "whip", attack="skill:whips"))
    skill = Entry(**entry("skill", "whips", difficulty="average"))
    assert list(Library(games()["cradle"], [weapon, skill]).mentioned(weapon)) == [skill]


@pytest.mark.parametrize("text", [HAIR_TRIGGER.text, "An earlier wording."])
def test_a_stored_starter_copy_with_our_figures_reads_as_the_entry_does_today(text):
    assert stored(OLD_COPY | {"text": text}).used["trait", "hair-trigger"] == HAIR_TRIGGER


@pytest.mark.parametrize("figures", [{"cost": 2}, {"spends": {"focus": 2}}])
def test_a_stored_starter_copy_with_other_figures_wins(figures):
    assert stored(OLD_COPY | figures).used["trait", "hair-trigger"] == Entry(**OLD_COPY | figures)


def test_an_old_copy_is_the_same_build_as_a_new_one():
    assert differences(stored(OLD_COPY), stored(HAIR_TRIGGER.as_json())) == []


def test_an_old_copy_is_saved_as_it_was():
    assert Entry(**OLD_COPY) in stored(OLD_COPY).self_contained().content


def test_an_old_copy_in_an_imported_file_needs_no_consent():
    verdict = judge(HERO, content=[OLD_COPY], traits=["hair-trigger"])
    assert "traits" not in asks(verdict) | errors(verdict)


@pytest.mark.parametrize("change", [{"text": "You always win."}, {"restores": {"focus": 9}}])
def test_an_edited_copy_in_an_imported_file_is_custom(change):
    assert "traits" in asks(judge(HERO, content=[OLD_COPY | change], traits=["hair-trigger"]))


@pytest.mark.parametrize(
    ("game", "kind", "field", "written", "meant"),
    [
        ("ail", "trait", "spends", "1 Focus", {"focus": 1}),
        ("ail", "trait", "spends", "core aether: 2; ALL your Adrenaline", {"core_aether": 2, "adrenaline": "all"}),
        ("ail", "trait", "spends", "1 Focus and 2 Willpower", {"focus": 1, "willpower": 2}),
        ("ail", "quirk", "restores", "1 Exploit of your choice", {"any": 1}),
        ("ail", "quirk", "restores", "all of any pool", {"any": "all"}),
        ("ad-astra", "ability", "spends", "1 hit point", {"hp": 1}),
        ("cradle", "gear", "restores", "2d4 + 1 HP", {"hp": "2d4 + 1"}),
        ("cradle", "gear", "restores", "Vessel HP d6", {"vessel_hp": "d6"}),
        ("cradle", "gear", "restores", "+2 HP", {"hp": 2}),
        ("cradle", "gear", "uses", "3 doses", 3),
        ("cradle", "gear", "roll bonus", "+1 Electronics", {"skill:electronics": 1}),
        ("cradle", "gear", "attack", "ranged combat", "skill:ranged-combat"),
        ("ad-astra", "gear", "attack", "Melee", "melee"),
        ("ad-astra", "gear", "attack", "–", ""),
    ],
)
def test_a_cell_is_read_as_people_type_it(game, kind, field, written, meant):
    [read] = entries(f"name\t{field}\nThing\t{written}", game, kind)
    assert getattr(read, field.replace("roll bonus", "roll_bonuses")) == meant


def test_a_science_row_has_its_cost_and_keyterms():
    [read] = entries(
        "name\tgroup\tspends\tcarries\nZap\tCombat\t3 PA FP, 1 Combat ISP\tfire; light", "psi-morphs", "science"
    )
    assert (read.spends, read.carries) == ({"pa_fp": 3, "isp_combat": 1}, ["fire", "light"])


def test_an_empty_use_cell_is_no_use():
    assert [cell(field, "") for field in USE_FIELDS] == [{}, {}, 0, {}, "", []]


@pytest.mark.parametrize(
    ("field", "written", "cause"),
    [
        ("spends", "tiring", '"tiring" is not a pool with an amount. Write it like "2 Health Points".'),
        ("spends", "2 Mana", "not a pool in The Cradle"),
        ("spends", "d6 HP", "must be a whole number"),
        ("restores", "2x HP", "dice such as 2d4"),
        ("uses", "many", "Write a whole number"),
        ("attack", "+2", "what is rolled to hit: any skill"),
    ],
)
def test_a_cell_that_cannot_be_read_names_its_cause(field, written, cause):
    assert cause in fault(f"name\t{field}\nThing\t{written}")


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_table_with_uses_reads_back_as_it_was_written(form):
    fields = {"spends": {"any": "all"}, "restores": {"hp": "2d4+1", "vessel_hp": 3}, "uses": 6, "carries": ["a b", "c"]}
    written = [campaign("gear", "zap", "Zap", roll_bonuses={"skill:medicine": -1}, attack="skill:gunnery", **fields)]
    assert entries(write_table(games()["cradle"], "gear", written, form)) == written
