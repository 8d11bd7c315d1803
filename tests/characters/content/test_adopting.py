import json

import pytest

from characters.content.updates import find_updates
from rulesets.core.game import games
from tests.characters.content.support import MESH, send, totals
from tests.characters.support import edit, fresh, text_of, url

OWN_MESH = {"kind": "gear", "id": "mesh", "name": "Mesh", "cost": 0.2, "bonuses": {"hp": 2}}


def asks(character):
    return [problem.subject for problem in fresh(character).evaluation.problems if problem.ask]


@pytest.mark.parametrize("there_already", [False, True])
def test_an_adopted_entry_is_the_campaigns_with_no_number_changed_and_no_ask_left(group, there_already):
    if there_already:
        group.load(MESH)
    hero = group.seat({"gear.mesh": 1}, [OWN_MESH])
    before = totals(hero)
    assert asks(hero) == ["The custom entry Mesh"]
    assert group.url("adopt_entry", hero.pk, "gear", "mesh") in group.gm.get(url("review", hero)).text
    assert "The campaign adopted Mesh" in text_of(group.adopt(hero, "gear", "mesh"))
    assert fresh(hero).document.content == list(group.entries("gear").values())
    assert (totals(hero), asks(hero)) == (before, [])


def test_a_name_and_id_that_are_taken_give_way(group):
    group.load("name,cost\nMesh,9")
    hero = group.seat({"gear.mesh": 1}, [OWN_MESH])
    assert "Another entry is called MESH" in text_of(group.adopt(hero, "gear", "mesh", name_0="MESH"))
    group.adopt(hero, "gear", "mesh")
    assert {key: entry.name for key, entry in group.entries("gear").items()} == {
        "mesh": "Mesh",
        "mesh-ilse-kade": "Mesh (Ilse Kade)",
    }
    assert (totals(hero)["hp"], asks(hero), find_updates(fresh(hero)).pairs) == (28, [], [])


def test_what_it_mentions_comes_along_and_every_answer_follows_a_new_id(make_group):
    group = make_group("ail")
    group.load("kind,id,name\nskill,sail,Windcraft\ntrait,salt,Salty", "")
    skill = {"kind": "skill", "id": "sail", "name": "Sailing"}
    trait = {"kind": "trait", "id": "salt", "name": "Old Salt", "keyterm": True, "bonuses": {"skill:sail": 1}}
    answers = {"traits": ["salt"], "keyterms.salt": "reefs", "skills.sail": 2, "heroic_skills": ["sail"]}
    hero = group.seat(answers, [skill, trait])
    rank = totals(hero)["skill:sail"]
    group.adopt(hero, "trait", "salt")
    choices = fresh(hero).document.choices
    assert group.entries("trait")["old-salt"].bonuses == {"skill:sailing": 1}
    assert (choices["keyterms"], choices["heroic_skills"]) == ({"old-salt": "reefs"}, ["sailing"])
    assert totals(hero)["skill:sailing"] == rank


@pytest.mark.parametrize(("game", "kind"), [("psi-morphs", "species"), ("ad-astra", "armor"), ("ail", "ancestry")])
def test_a_single_choice_follows_a_new_id(make_group, game, kind):
    group, key = make_group(game), games()[game].kind[kind].bonuses[0]
    group.load(json.dumps([{"id": "mine", "name": "Theirs"}]), kind)
    hero = group.seat({kind: "mine"}, [{"kind": kind, "id": "mine", "name": "Odd", "bonuses": {key: 1}}])
    before = totals(hero)
    group.adopt(hero, kind, "mine")
    assert (fresh(hero).document.choices[kind], totals(hero)) == ("odd", before)


def test_an_entry_changed_since_the_gm_read_it_is_not_adopted(group):
    hero = group.seat({"gear.mesh": 1}, [OWN_MESH])
    page = group.gm.get(group.url("adopt_entry", hero.pk, "gear", "mesh"))
    better = hero.document.content[0].model_copy(update={"bonuses": {"hp": 99}})
    edit(hero, hero.document.with_content([better]))
    assert (send(group.gm, page, "seen").status_code, group.entries("gear")) == (409, {})
