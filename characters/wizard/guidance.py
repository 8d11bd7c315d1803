"""The wizard's help with choosing: an archetype's suggestions, ideas for a text, and filling what is open."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

from characters.common.errors import Refused
from characters.models import Character
from characters.services.dice import RANDOM
from characters.wizard.edit import OUT_OF_DATE, Edit
from rulesets.core.character import CharacterData
from rulesets.core.generator import (
    Archetype,
    StepSuggestions,
    Suggestion,
    archetypes,
    fill,
    list_due_dice,
    list_ideas,
    suggest,
    take_all_suggestions,
    take_suggestions,
)
from rulesets.core.questions import Lines, Question, Shortcuts, Step, Text

MOST_IDEAS = 6
NOTHING_TO_ADD = "There was nothing to add without changing what you chose."


@dataclass
class Guide:
    """What a step shows of the archetype that a draft follows, or could follow."""

    character: Character
    step: Step

    @cached_property
    def choices(self) -> list[Archetype]:
        """The archetypes on offer. A finished character, an advance and a step of the table's have none."""
        is_creation = self.step.advance is None and self.step.key in list(self.character.evaluation.steps)[:-1]
        return archetypes(self.character.game) if is_creation and self.character.finished_at is None else []

    @cached_property
    def archetype(self) -> Archetype | None:
        return get_archetype(self.character) if self.choices else None

    @cached_property
    def suggestions(self) -> StepSuggestions:
        evaluation = self.character.evaluation
        if self.archetype is None:
            return StepSuggestions(evaluation, {}, {})
        return suggest(evaluation, self.step.key, self.archetype)

    @property
    def must_roll(self) -> bool:
        return bool(list_due_dice(self.step.questions))

    @property
    def summary(self) -> str:
        """The step's suggestions in a line, without the picks that follow from another or come with a card."""
        questions = [each for each in self.step.questions if not each.about]
        cards = [each for each in questions if isinstance(each, Shortcuts) and self.get_picks(each)]
        groups = [(each.label, picks.values()) for each in cards or questions if (picks := self.get_picks(each))]
        lines = {label: " · ".join(f"{p.name} {p.shown_amount}".strip() for p in picks) for label, picks in groups}
        names = [pick.name for _, picks in groups for pick in picks]
        if len(set(names)) < len(names):
            # Two questions suggest the same name, so each has to say which it is.
            return " ".join(f"{label}: {line}." for label, line in lines.items())
        return " · ".join(lines.values())

    def get_picks(self, question: Question) -> dict[str, Suggestion]:
        """Return a question's suggestions by option id, with the highest first."""
        picks = [(name, pick) for (key, name), pick in self.suggestions.picks.items() if key == question.key]
        return dict(sorted(picks, key=lambda pair: -(pair[1].amount or 0)))

    def list_ideas(self, question: Question) -> list[str]:
        """Return a few texts for a box that must be filled. They are the same at each look at one character."""
        ideas = _list_all_ideas(self.character, question)
        return Random(self.character.pk.int).sample(ideas, min(MOST_IDEAS, len(ideas)))


def get_archetype(character: Character) -> Archetype | None:
    """Return the archetype that it follows. One that its game no longer has counts as none."""
    return next((each for each in archetypes(character.game) if each.id == character.archetype), None)


def follow_archetype(edit: Edit) -> None:
    """Follow the archetype that the button names, or stop following if it names none. No pick is changed."""
    character = edit.character
    if edit.argument not in ("", *(each.id for each in archetypes(character.game))):
        raise Refused(OUT_OF_DATE)
    character.archetype = edit.argument
    character.save(update_fields=["archetype"])
    archetype = get_archetype(character)
    change = f"You now follow the {archetype.name}" if archetype else "You no longer follow an archetype"
    edit.outcome.news = f"{change}. Your picks are as they were."


def take_step_suggestions(edit: Edit) -> None:
    """Take this step's suggestions. The button names its archetype, so an old page cannot take another's."""
    way, _, archetype_id = edit.argument.partition(" ")
    step = edit.evaluation.steps.get(edit.step)
    archetype = Guide(edit.character, step).archetype if step else None
    if archetype is None or archetype.id != archetype_id:
        raise Refused(OUT_OF_DATE)
    taken = take_suggestions(edit.document, edit.step, archetype, RANDOM, replace=way == "replace")
    save_additions(edit, taken, "Take the suggestions")


def fill_step(edit: Edit) -> None:
    archetype = get_archetype(edit.character)
    filled = fill(edit.document, RANDOM, steps=[edit.step], archetype=archetype.id if archetype else None)
    save_additions(edit, filled, "Fill this step")


def fill_character(edit: Edit) -> bool:
    """Fill all that is open, with the suggestions first for a draft that has them. Return whether it added anything."""
    archetype = get_archetype(edit.character)
    if archetype and edit.character.finished_at is None:
        return save_additions(edit, take_all_suggestions(edit.document, archetype, RANDOM), "Take all suggestions")
    return save_additions(edit, fill(edit.document, RANDOM), "Finish it for me")


def save_additions(edit: Edit, document: CharacterData, label: str) -> bool:
    """Save the document and return True, or say that nothing in it is new."""
    if document == edit.document:
        edit.outcome.news = NOTHING_TO_ADD
        return False
    edit.save(document, label)
    return True


def use_idea(edit: Edit) -> None:
    """Put an idea into an empty box, or add it to a list. It never replaces what the player wrote."""
    key, _, idea = edit.argument.partition(" ")
    question = edit.get_question(key, Question)
    if idea in _list_all_ideas(edit.character, question) and idea not in question.answer:
        edit.save_answers({key: [*question.answer, idea] if isinstance(question, Lines) else idea}, question.label)


def _list_all_ideas(character: Character, question: Question) -> list[str]:
    match question:
        case Text() if not question.answer and (question.required or question.key == "concept"):
            return list_ideas(character.game, question.key, get_archetype(character))
        case Lines() if len(question.answer) < question.least and not question.columns:
            return list_ideas(character.game, question.key, get_archetype(character))
    return []
