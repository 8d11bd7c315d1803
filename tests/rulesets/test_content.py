from collections import Counter

import pytest

from rulesets.core.game import games
from tests.rulesets.support import asks, entry, errors, judge, numbers, said
from tests.support import case

GENTLEPAW = case("psi-morphs")
FLOATER = case("cradle")
HERO = case("ail")


def starter(game, kind):
    return [each for each in games()[game].shipped[kind].values() if each.source == "starter"]


@pytest.mark.parametrize(
    ("game", "kind", "least"),
    [
        ("psi-morphs", "species", 8),
        ("psi-morphs", "body", 6),
        ("ail", "ancestry", 1),
        ("ail", "trait", 30),
        ("ail", "quirk", 15),
        ("cradle", "skill", 12),
        ("cradle", "gear", 25),
        ("ad-astra", "armor", 1),
        ("ad-astra", "gear", 1),
    ],
)
def test_a_starter_list_is_long_enough_to_play_with(game, kind, least):
    assert len(starter(game, kind)) >= least


def test_each_of_the_six_groups_has_twelve_starter_sciences():
    groups = Counter(science.group for science in starter("psi-morphs", "science"))
    assert len(groups) == 6
    assert min(groups.values()) >= 12


def test_what_a_book_names_without_figures_is_starter_content():
    assert "limber" in {body.id for body in starter("psi-morphs", "body")}
    assert {"electronics", "mechanics", "engineering"} <= {skill.id for skill in starter("cradle", "skill")}


def test_starter_content_needs_no_consent_and_can_be_switched_off():
    assert judge(GENTLEPAW, body="limber").problems == []
    assert "body" in errors(judge(GENTLEPAW, body="limber", rulings={"starter_content": False}))
    off = judge(GENTLEPAW, rulings={"starter_content": False}, opened="form")
    assert [option.id for option in off.questions["body"].options] == ["balanced"]


def test_a_character_carries_the_starter_entries_that_it_uses():
    carried = judge(GENTLEPAW, body="limber").self_contained().as_json()
    assert [each["id"] for each in carried["content"]] == ["limber"]
    assert judge(carried).problems == []


@pytest.mark.parametrize("source", ["book", "starter", "campaign"])
def test_a_file_cannot_vouch_for_its_own_entries(source):
    limber = entry("body", "limber", bonuses={"agility": 9}, source=source)
    verdict = judge(GENTLEPAW, content=[limber], body="limber")
    assert asks(verdict) == {"body"}
    assert numbers(verdict, "agility") == (11,)


def test_an_unused_custom_entry_troubles_nobody():
    assert judge(FLOATER, content=[entry("gear", "flare", cost=0.3)]).problems == []


def test_a_custom_entry_cannot_reuse_a_book_id():
    verdict = judge(FLOATER, content=[entry("gear", "armored-vac-suit", cost=0)])
    assert errors(verdict) == {"content"}
    assert numbers(verdict, "gold_left") == (20.2,)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([entry("spell", "zap")], 'not "spell"'),
        ([entry("trait", "zap")] * 2, 'another entry in this file has the id "zap"'),
        ([entry("trait", "zap", cost=1.5)], "whole number"),
        ([entry("trait", "zap", bonuses={"trait_points": 9})], 'cannot give a bonus to "trait_points"'),
        ([entry("trait", "zap", bonuses={"skill:juggling": 1})], 'cannot give a bonus to "skill:juggling"'),
        ([entry("trait", "zap", requires={"luck": 1})], 'requires "luck"'),
        ([entry("trait", "zap", choose={"stat": 5})], "not 5 different stats"),
        ([entry("trait", "zap", choose={"pool": 1})], 'a chosen "pool"'),
        ([entry("trait", "zap", follows="zip")], 'follows "zip"'),
        ([entry("skill", "zap", attribute="luck")], 'not "luck"'),
    ],
)
def test_a_faulty_entry_is_an_error_that_names_it_and_the_cause(content, cause):
    verdict = judge(HERO, content=content)
    assert errors(verdict) == {"content"}
    assert "Zap: " in said(verdict)
    assert cause in said(verdict)


def test_an_entry_may_refer_to_one_further_down_the_file():
    content = [entry("trait", "deft", bonuses={"skill:juggling": 2}), entry("skill", "juggling")]
    verdict = judge(HERO, content=content, traits=["deft"])
    assert verdict.legal
    assert numbers(verdict, "skill:juggling") == (2,)


@pytest.mark.parametrize(
    ("document", "choices", "meant"),
    [
        (FLOATER, {"skills": {"Ranged Combat": 1}}, "ranged-combat"),
        (GENTLEPAW, {"normal_ranks": {"Psi Energy": 4}}, "psi_energy"),
    ],
)
def test_a_name_in_place_of_an_id_gets_a_hint(document, choices, meant):
    assert f'Did you mean "{meant}"?' in said(judge(document, **choices))
