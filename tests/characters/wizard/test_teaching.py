from characters.wizard.teaching import find_strengths
from tests.rulesets.support import judge
from tests.support import case


def strengths(game, **choices):
    return [value.label for value, _ in find_strengths(judge(case(game), **choices))]


def test_the_books_medic_is_good_at_what_the_book_says():
    assert strengths("psi-morphs") == ["Willpower", "Intelligence", "Psi Energy", "Misc Mental"]


def test_even_scores_are_no_strength():
    stats = dict.fromkeys(("senses", "physique", "intellect", "aether"), 2)
    assert strengths("ail", stats=stats, skills={"drive": 1}, free_stats=None, traits=None) == ["Drive"]
