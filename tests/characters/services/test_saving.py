import pytest

from characters.common.errors import Refused, Stale
from characters.services.saving import finish_character
from rulesets.core import limits
from tests.characters.support import edit, fresh, make


def test_a_write_against_an_old_revision_changes_nothing(user):
    first = make(user, "cradle")
    second = fresh(first)
    edit(first, first.document.with_answers({"name": "First"}))
    with pytest.raises(Stale):
        edit(second, second.document.with_answers({"name": "Second", "dice.str": [6, 6, 6]}))
    assert fresh(first).name == "First"
    assert first.creation_rolls.filter(key="dice.str").count() == 1


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"story": "x" * limits.FILE_BYTES}, "at most 2 MB"),
        ({"dice.str": [1] * (limits.DICE + 1)}, "at most 1,000 faces"),
    ],
)
def test_a_write_past_a_limit_is_refused_and_changes_nothing(user, answers, cause):
    character = make(user, "cradle")
    before = character.file
    with pytest.raises(Refused, match=cause):
        edit(character, character.document.with_answers(answers))
    assert fresh(character).file == before


def test_an_illegal_character_cannot_be_finished(user):
    character = make(user, "cradle", {"age": 20})
    with pytest.raises(Refused, match="Only a legal character"):
        finish_character(character, by=user)
    assert fresh(character).finished_at is None


def test_a_starter_entry_is_copied_in_while_it_is_used(user):
    character = make(user, "ail", {"ancestry": "common-human"})
    assert "common-human" in [entry.id for entry in character.document.content]
    edit(character, character.document.with_answers({"ancestry": None}))
    assert "common-human" not in [entry.id for entry in character.document.content]
