"""Whatever is done to a character in whatever order, its past stays as it was written, here and after a move."""

import json
from contextlib import suppress
from random import Random

import pytest

from characters.common.errors import Refused
from characters.services import advancement, review, undo
from characters.services.access import Access
from characters.services.character_export import export_character
from characters.services.character_import import import_file
from characters.services.earlier_texts import read_texts, visible_texts
from characters.services.history import GIFT, forget_empty_edit, record_event, visible_versions
from characters.services.restore import restore_version
from characters.services.saving import reverse_change, save_player_edit
from tests.characters.support import fresh

WORDS = ("äther", "rope,", "“gold”", "<b>", "夜", "😀", "one\ntwo")


class Life:
    """A GM's own character. `files` has each entry's file as it last stood while that was the newest."""

    def __init__(self, table, seed):
        self.table = table
        self.chance = Random(seed)
        self.character = fresh(table.seat(table.gm))
        self.files = {each.pk: json.dumps(each.file) for each in self.character.versions.all()}

    def live(self, moves):
        steps = [self.write] * 4 + [self.erase, self.slip, self.undo, self.restore, self.grant, self.note]
        for number, move in enumerate(self.chance.choices(steps, k=moves)):
            with suppress(Refused):
                (self.give_away if number == moves // 2 else move)()
            self.character = fresh(self.character)
            self.files[self.character.versions.latest("id").pk] = json.dumps(self.character.file)
        return self

    def edit(self, answers, step=None):
        document = self.character.document.with_answers(answers)
        save_player_edit(self.character, document, by=self.character.owner, label="Edit", step=step)

    def write(self):
        words = self.character.file["choices"].get("story", "").split(" ")
        for _ in range(self.chance.randint(1, 3)):
            at = self.chance.randint(0, len(words))
            words[at : at + self.chance.randint(0, 5)] = self.chance.choices(WORDS, k=self.chance.choice((1, 40)))
        self.edit({"story": " ".join(words)}, self.chance.choice((None, "plan")))

    def erase(self):
        self.edit({self.chance.choice(("story", "name")): None})

    def slip(self):
        self.edit({"appearance": "A slip"})
        self.edit({"appearance": None})
        self.files.pop(self.character.versions.latest("id").pk, None)
        forget_empty_edit(self.character)

    def undo(self):
        if change := self.chance.choice((undo.find_undo, undo.find_redo))(self.character):
            reverse_change(self.character, change, by=self.character.owner, origin=undo.NO_ORIGIN, step="")

    def restore(self):
        restore_version(self.character, self.chance.choice(self.character.versions.all()), self.character.owner)

    def grant(self):
        advancement.grant_advance(self.character, self.table.gm.user, {"xp": 1})

    def note(self):
        record_event(self.character, self.table.gm.user, "Looked it over")

    def give_away(self):
        gm = self.table.gm.user
        member = self.table.campaign.members.get(user=self.table.ann.user)
        event = review.give_character(Access(self.character, gm, "owner"), str(member.pk))
        record_event(self.character, gm, event, topic=GIFT)


@pytest.fixture(params=range(3))
def life(request, make_campaign):
    return Life(make_campaign("cradle"), request.param).live(60)


def read_past(access):
    files = [(each.event, json.dumps(each.read_file())) for each in visible_versions(access)]
    return files, [text for _, text in read_texts(visible_texts(access).filter(key="story"))]


def test_every_entry_reads_as_it_was_written(life):
    assert life.character.versions.filter(file=None).count() > 10
    assert {each.pk: json.dumps(each.read_file()) for each in life.character.versions.all()} == life.files


def test_the_new_owners_export_has_just_the_past_that_they_see(life, other_user):
    access = Access(life.character, life.character.owner)
    files, texts = read_past(Access(import_file(other_user, export_character(access).content), other_user))
    assert (files[1:], texts) == read_past(access)
    assert files[-1][0].startswith("Given to")
