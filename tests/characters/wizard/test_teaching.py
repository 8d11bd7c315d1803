from characters.wizard.teaching import find_strengths
from tests.rulesets.support import judge
from tests.support import case


def strengths(game, **choices):
    return [each.label for each in find_strengths(judge(case(game), **choices))]


def test_the_books_medic_is_good_at_what_the_book_says():
    assert strengths("psi-morphs") == ["Willpower", "Intelligence", "Psi Energy", "Misc Mental"]


def test_even_scores_are_no_strength():
    stats = dict.fromkeys(("senses", "physique", "intellect", "aether"), 2)
    assert strengths("ail", stats=stats, skills={"drive": 1}, free_stats=None, traits=None) == ["Drive"]


def test_a_skill_is_shown_as_its_bonus_and_not_as_a_rank():
    found = find_strengths(judge(case("cradle"), skills={"piloting": 2}))
    assert ("Piloting", "+3", "Fly, dock, evade") in found


def test_an_affinity_is_a_strength():
    assert "Medicine" in strengths("ad-astra", class_abilities=["skill:knowledge", "affinity:medicine"])
