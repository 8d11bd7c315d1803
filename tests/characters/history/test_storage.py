"""History takes room for what changed, and gives every file back exactly."""

import json
from copy import deepcopy
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.common.changes import ChangeError, apply_changes, find_changes
from characters.models import CharacterVersion
from characters.services import advancement
from characters.services.history import FOLD_EVERY, forget_empty_edit
from tests.characters.support import edit, make

STORY = " ".join(f"Day {number} was long." for number in range(3_000))
MIGRATION = import_module("characters.history.migrations.0005_fold_versions")

texts = st.lists(st.sampled_from(["a", "é😀", STORY[:70], STORY[500:700]]), max_size=6).map("".join)
values = st.recursive(
    st.sampled_from([None, True, 1, 1.0, 0, False]) | texts,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=12,
)
documents = st.dictionaries(st.sampled_from("abc"), values)


def measure_history(character):
    return len(json.dumps(list(character.versions.values_list("file", "changes"))))


def read_history(character):
    return [json.dumps(version.read_file()) for version in character.versions.order_by("id")]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(documents, documents)
def test_changes_make_the_target_exactly_and_leave_the_source_alone(source, target):
    before = json.dumps(source)
    changed = apply_changes(source, json.loads(json.dumps(list(find_changes(source, target)))))
    assert (json.dumps(changed), json.dumps(source)) == (json.dumps(target), before)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (STORY, f"First. {STORY[:20_000]}{STORY[20_010:]} Last."),
        ([{"xp": number} for number in range(2_000)], [{"xp": number} for number in range(1, 2_001)]),
    ],
    ids=["a story", "a list"],
)
def test_edits_at_both_ends_do_not_repeat_the_middle(source, target):
    changes = list(find_changes({"a": source}, {"a": target}))
    assert apply_changes({"a": source}, changes) == {"a": target}
    assert len(json.dumps(changes)) < 500


@pytest.mark.parametrize(
    "change",
    [
        {"at": ["nothing"]},
        {"at": ["list", 0]},
        {"at": ["list", 5], "value": 1},
        {"at": [3], "value": 1},
        {"at": ["list"], "cut": [1, 0], "value": []},
        {"at": ["list"], "cut": [0, 1], "value": "text"},
        {"at": [], "order": ["other"]},
        {"value": 1},
        7,
    ],
    ids=str,
)
def test_a_change_that_does_not_fit_is_refused(change):
    with pytest.raises(ChangeError):
        apply_changes({"list": [1]}, [change])


def test_history_grows_with_the_changes_and_not_with_the_file(user):
    character = make(user, "cradle", {"story": STORY}, finish=True)
    sizes = []
    for _ in range(2):
        for _ in range(2 * FOLD_EVERY):
            advancement.grant_advance(character, user, {"xp": 1})
        sizes.append(measure_history(character))
    assert sizes[1] - sizes[0] < len(STORY) / 10


def test_every_version_is_read_as_it_was_written_through_sittings_and_dropped_entries(user):
    character = make(user, "cradle", finish=True)
    written = [json.dumps(character.file)]
    for number in range(FOLD_EVERY + 1):
        for story in ("A slip", None):
            edit(character, character.document.with_answers({"appearance": story}))
        forget_empty_edit(character)
        for story in ("Half a thou", f"Thought {number}"):
            edit(character, character.document.with_answers({"story": story}))
        written.append(json.dumps(character.file))
        advancement.grant_advance(character, user, {"xp": 1})
        written.append(json.dumps(character.file))
    assert read_history(character) == written


@pytest.fixture
def whole_history(user):
    """Return two characters whose interleaved versions each hold a whole file, as the first release wrote them."""
    characters = [make(user, game, {"story": STORY}) for game in ("cradle", "ail")]
    for number in range(20):
        for character in characters:
            file = deepcopy(character.file)
            file["choices"] = {"concept": f"Number {number}"} | file["choices"]
            at = character.changed_at
            CharacterVersion.objects.create(character=character, revision=number, file=file, began_at=at, at=at)
    return characters


def test_the_migration_keeps_every_file_in_the_room_of_two(whole_history):
    before = list(map(read_history, whole_history))
    MIGRATION.fold_versions(apps, SimpleNamespace(connection=connection))
    assert list(map(read_history, whole_history)) == before
    assert max(map(measure_history, whole_history)) < 3 * len(STORY)


def test_the_migration_can_be_taken_back(whole_history):
    before = json.dumps(list(CharacterVersion.objects.values_list("file", "changes")))
    for step in (MIGRATION.fold_versions, MIGRATION.unfold_versions):
        step(apps, SimpleNamespace(connection=connection))
    assert json.dumps(list(CharacterVersion.objects.values_list("file", "changes"))) == before
