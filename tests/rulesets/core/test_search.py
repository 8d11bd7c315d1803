import pytest

from rulesets.core.search import matches_search, name_sort_key
from tests.support import SEARCHES


@pytest.mark.parametrize(("query", "text", "found"), SEARCHES)
def test_a_search_ignores_case_accents_and_word_order(query, text, found):
    assert matches_search(query, text) is found


def test_the_words_may_be_in_different_texts():
    assert matches_search("blade melee", "Radium blade", "Melee")


@pytest.mark.parametrize(
    "names",
    [
        ["Eomer", "Éowyn", "Faramir", "Zed"],
        ["ana", "Bo", "cy"],
        ["Guard", "Guard 2", "Guard 03", "Guard 10"],
        ["Ann Zed", "Anna"],
        ["Abe", "“Doc” Vane", "(Eli)", "Fay"],
        ["Lars", "Łukasz", "Mia", "Øystein", "Pia"],
    ],
)
def test_names_sort_as_people_expect(names):
    backwards = names[::-1]
    assert sorted(backwards, key=name_sort_key) == names
