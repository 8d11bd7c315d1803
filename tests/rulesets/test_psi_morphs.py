from itertools import combinations, pairwise

import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.psi_morphs import GAME
from tests.rulesets.support import asks, book, entry, errors, judge, notices, numbers, printed, said
from tests.support import case

GENTLEPAW = case("psi-morphs")
SCIENCES = GENTLEPAW["choices"]["sciences"]
ATTRIBUTES = ("agility", "dexterity", "resilience", "strength", "intelligence", "willpower")


def split(*points):
    return dict(zip(ATTRIBUTES, points, strict=True))


def swapped(old, new):
    return [new if science == old else science for science in SCIENCES]


@pytest.mark.slow
def test_7956_of_the_11628_splits_are_legal():
    character = from_json(GENTLEPAW)
    splits = [[b - a for a, b in pairwise((0, *cuts, 20))] for cuts in combinations(range(1, 20), 5)]
    verdicts = (evaluate(character.with_answers({"attributes": split(*points), "sciences": []})) for points in splits)
    assert len(splits) == 11_628
    assert sum("attributes" not in errors(verdict) for verdict in verdicts) == 7_956


def test_gentlepaw_has_no_problem_of_any_severity():
    assert judge(GENTLEPAW).problems == []


@pytest.mark.parametrize("key", ["name", "attributes", "species", "body", "normal_ranks", "master_ranks", "misc_ranks"])
def test_a_missing_answer_is_an_error_at_its_question(key):
    assert key in errors(judge(GENTLEPAW, **{key: None}))


def test_the_doubling_limit_names_both_attributes():
    verdict = judge(GENTLEPAW, attributes=split(2, 2, 2, 1, 4, 9))
    assert errors(verdict) == {"attributes"}
    assert "Willpower 9 is more than twice Intelligence 4" in said(verdict)


def test_an_attribute_that_is_left_out_is_not_taken_for_1():
    attributes = {"dexterity": 3, "resilience": 3, "strength": 3, "intelligence": 4, "willpower": 6}
    verdict = judge(GENTLEPAW, attributes=attributes)
    assert errors(verdict) == {"attributes"}
    assert "Agility must be at least 1" in said(verdict)


@pytest.mark.parametrize(
    ("key", "ranks"),
    [
        ("normal_ranks", {"psi_energy": 3}),
        ("normal_ranks", {"psi_energy": 4, "combat": 1}),
        ("normal_ranks", {"psi_energy": 3, "misc_mental": 1}),
        ("master_ranks", {"psi_energy": 3}),
        ("misc_ranks", {"misc_mental": 3}),
        ("misc_ranks", {"misc_mental": 5, "misc_physical": -1}),
        ("misc_ranks", {"misc_mental": 3, "combat": 1}),
    ],
)
def test_ranks_are_spent_exactly_and_in_their_own_groups(key, ranks):
    assert key in errors(judge(GENTLEPAW, **{key: ranks}))


def test_normal_and_master_ranks_add_up_and_the_sheet_counts_the_master_ones():
    verdict = judge(GENTLEPAW, normal_ranks={"psi_atom": 3, "combat": 1}, master_ranks={"psi_atom": 1, "combat": 1})
    assert numbers(verdict, "pa_fp", "pe_fp", "isp_psi_atom", "isp_combat") == (56, 36, 8, 4)
    assert "Psi Atom 4 1 master" in printed(verdict)


@pytest.mark.parametrize(("bought", "bonus"), [(2, 2), (3, 2), (4, 3), (5, 3), (6, 4)])
def test_bonus_sciences_are_half_of_final_intelligence_rounded_up(bought, bonus):
    verdict = judge(GENTLEPAW, attributes=split(2, 3, 2, 3, bought, 10 - bought))
    assert numbers(verdict, "bonus_sciences") == (bonus,)


def test_the_order_of_the_sciences_does_not_matter():
    assert judge(GENTLEPAW, sciences=SCIENCES[::-1]).legal


def test_a_bonus_science_may_come_from_a_miscellaneous_group():
    verdict = judge(
        GENTLEPAW, content=[entry("science", "lore", group="misc_mental")], sciences=swapped("empathy", "lore")
    )
    assert (errors(verdict), asks(verdict)) == (set(), {"sciences"})


def test_an_advanced_science_cannot_be_taken():
    storm = entry("science", "storm", group="psi_atom", difficulty="advanced")
    assert errors(judge(GENTLEPAW, content=[storm], sciences=swapped("empathy", "storm"))) == {"sciences"}


def test_a_science_that_takes_a_keyterm_needs_one():
    assert errors(judge(GENTLEPAW, keyterms=None)) == {"keyterms"}


def test_the_sheet_shows_keyterms_looks_and_details():
    words = printed(judge(GENTLEPAW, looks={"empathy": "A warm glow."}, age=25, equipment="A techpaw"))
    for shown in ("Psi Energy Focus A (healing)", "A warm glow.", "Age 25", "A techpaw"):
        assert shown in words


def test_a_science_cannot_add_to_an_attribute():
    might = entry("science", "might", group="combat", bonuses={"strength": 1})
    verdict = judge(GENTLEPAW, content=[might], sciences=swapped("empathy", "might"))
    assert "content" in errors(verdict)
    assert numbers(verdict, "strength") == (4,)


def test_a_body_may_leave_its_bonus_to_the_player():
    changes = {"content": [entry("body", "plastic", choose={"attribute": 1})], "body": "plastic"}
    assert errors(judge(GENTLEPAW, **changes)) == {"placed"}
    verdict = judge(GENTLEPAW, placed={"body": {"plastic": {"attribute": ["willpower"]}}}, **changes)
    assert verdict.legal
    assert numbers(verdict, "willpower", "hp") == (8, 24)


def test_there_is_no_advancement():
    assert errors(judge(GENTLEPAW, advances=[{}])) == {"advances"}


@pytest.mark.parametrize("on", [False, True])
def test_the_misc_sciences_ruling_gives_a_science_for_each_miscellaneous_rank(on):
    more = [entry("science", f"lore-{n}", group="misc_mental" if n else "misc_physical") for n in range(4)]
    rulings = {"misc_sciences": on}
    assert judge(GENTLEPAW, rulings=rulings).legal is not on
    assert judge(GENTLEPAW, rulings=rulings, content=more, sciences=SCIENCES + [m["id"] for m in more]).legal is on


@pytest.mark.parametrize(("ruling", "found"), [(None, notices), ("notice", notices), ("required", errors)])
def test_the_science_order_ruling_sets_the_severity_of_a_ii_without_its_i(ruling, found):
    verdict = judge(
        GENTLEPAW,
        rulings={"science_order": ruling},
        content=[entry("science", "spark", group="psi_energy")],
        sciences=swapped("regeneration-i", "spark"),
    )
    assert found(verdict) == {"sciences"}
    assert verdict.legal == (found is notices)


def test_the_attribute_points_ruling_changes_the_budget():
    rulings = {"attribute_points": 22}
    assert errors(judge(GENTLEPAW, rulings=rulings)) == {"attributes"}
    assert judge(GENTLEPAW, rulings=rulings, attributes=split(3, 3, 3, 3, 4, 6)).legal


def test_the_book_has_its_species_body_and_sciences():
    assert {id: each.bonuses for id, each in book(GAME, "species").items()} == {
        "mammal-aquatic": {"intelligence": 1, "willpower": 1}
    }
    assert {id: each.bonuses for id, each in book(GAME, "body").items()} == {
        "balanced": {"agility": 1, "dexterity": 1, "resilience": 1, "strength": 1}
    }
    forces = ("regeneration-i", "regeneration-ii", "kinetic-shield-i", "energy-blast-i", "purge-poison-i")
    assert {id: each.group for id, each in book(GAME, "science").items()} == {
        **dict.fromkeys((*forces, "cure-disease-i", "psi-energy-focus-a"), "psi_energy"),
        "empathy": "psi_atom",
        "inspire-survival-i": "negotiating",
    }
