"""Bringing an earlier version back, as far as the dice and the campaign allow."""

from dataclasses import dataclass, field
from typing import Any

from characters.common.errors import Refused
from characters.models import Campaign, Character, CharacterVersion, User
from characters.services.campaign_policy import may_type_dice, renew_entries
from characters.services.history import evaluate_version
from characters.services.saving import rewind_character
from rulesets.core import career
from rulesets.core.character import CharacterData
from rulesets.core.differences import NO_VALUE, Difference, differences
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.game import Game
from rulesets.core.planning.projection import project
from rulesets.core.questions import DiceQuestion
from rulesets.core.words import join_words


@dataclass
class Restoration:
    """What restoring a version would give. Nothing is written."""

    character: Character
    then: Evaluation
    kept: list[str] = field(default_factory=list)
    """What stays as it is today, a sentence each."""

    def __post_init__(self) -> None:
        now = self.character.document
        old = self.then.character
        document = old if self.character.current_seat else old.without_campaign()
        document = self._restore_dice(document.with_content(renew_entries(document.content, now, now.content)))
        if now.campaign_rules.grants:
            advances = _merge_advances(self.character.game, old.advances, now.advances)
            if advances != old.advances or old.adjustments != now.adjustments:
                self.kept.append("The GM's grants and adjustments stay as they are today.")
            document = document.with_advances(advances).with_adjustments(now.adjustments)
        if now.plan and not old.plan:
            self.kept.append("Your plan stays as it is today.")
            planned = evaluate(project(now)).used.keys() - self.character.evaluation.used.keys()
            planned -= {(entry.kind, entry.id) for entry in document.content}
            copies = [entry for entry in now.content if (entry.kind, entry.id) in planned]
            document = document.with_plan(now.plan).with_content([*document.content, *copies])
        self.evaluation = evaluate(self.character.put_in_place(document))
        if self.evaluation.rulings != self.then.rulings:
            self.kept.append("The table's rulings stay in force.")

    @property
    def differences(self) -> list[Difference]:
        """What restoring would change, the plan included."""
        now = self.character.evaluation
        found = differences(now, self.evaluation)
        if now.character.plan != self.evaluation.character.plan:
            today = "as it is today" if now.character.plan else NO_VALUE
            found.append(Difference("words", "Plan", today, "as it was then"))
        return found

    @property
    def changes_nothing(self) -> bool:
        return bool(self.evaluation.self_contained().as_json() == self.character.file)

    def _restore_dice(self, document: CharacterData) -> CharacterData:
        """Bring old faces back only where they could be typed. No roll is forgotten, or it could be made afresh."""
        now = self.character.document
        seat = self.character.current_seat
        free = seat is None or seat.npc or (may_type_dice(seat) and seat.campaign.rerolls == Campaign.Rerolls.FREE)
        dice = dict(now.dice)
        stuck = []
        answers: dict[str, Any] = {}
        for name, faces in document.dice.items():
            if now.dice.get(name, [])[: len(faces)] == faces:
                continue
            key = f"dice.{name}"
            question = self.then.questions.get(key) or self.character.evaluation.questions.get(key)
            if not isinstance(question, DiceQuestion):
                continue
            if free and not question.once:
                dice[name] = faces
            else:
                stuck.append(question.label)
                answers |= {reset: now.answer(reset) for reset in question.resets}
        if stuck:
            self.kept.append(f"These dice were thrown again since, and stay as they fell: {join_words(stuck)}.")
        return document.model_copy(update={"dice": dice}).with_answers(answers)


def _merge_advances(game: Game[Any], old: list[dict[str, Any]], now: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return today's grants with the old spending, up to the first grant that is not the same."""
    grants = [career.granted_part(game, advance) for advance in reversed(now) if career.is_given(game, advance)]
    advances = []
    for advance in old:
        if not career.is_given(game, advance):
            advances.append(advance)
        elif grants and (game.levelled or grants[-1] == career.granted_part(game, advance)):
            advances.append(grants.pop() | career.chosen_part(game, advance))
        else:
            break
    return advances + grants[::-1]


def restore_version(character: Character, version: CharacterVersion, by: User) -> None:
    """Make an earlier version the current one. Call it in the transaction that locked and read the character."""
    restoration = Restoration(character, evaluate_version(version))
    if restoration.changes_nothing:
        raise Refused(" ".join(["Restoring this version would change nothing.", *restoration.kept]))
    event = f"Restored revision {version.revision}"
    rewind_character(character, restoration.evaluation.character, by=by, event=event)
