"""What an archetype suggests for one step, and why.

The suggestions are what the generator would choose with chance left out, had the player got as far as this step. They
depend only on the steps before it and on the dice, so they stay as they are while the player works on the step.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.game import Game
from rulesets.core.generator.answers import find_lines
from rulesets.core.generator.config import Archetype, GeneratorConfig, load_config
from rulesets.core.generator.draft import CharacterDraft, objection_sizes
from rulesets.core.generator.preferences import NO_ARCHETYPE, Preferences
from rulesets.core.generator.steps import fill, fill_step, list_due_dice, mend_additions
from rulesets.core.questions import (
    Choice,
    DiceQuestion,
    Number,
    Option,
    Picks,
    Place,
    Question,
    Ranks,
    Shortcuts,
    Switch,
    Text,
)
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.values import strip_family

LEFTOVER = "It puts what is left over to use."
"""The reason for a pick that the game's archetypes.json does not explain."""


class Suggestion(NamedTuple):
    """One suggested pick."""

    name: str
    reason: str
    amount: int | None = None
    """The rank, score or number, where the pick is more than a yes."""
    shown_amount: str = ""


@dataclass
class StepSuggestions:
    evaluation: Evaluation
    """The player's character."""
    picks: dict[tuple[str, str], Suggestion]
    """The picks by question key and option id. A number or a switch has "" for the id."""
    answers: Answers
    """The step's choices as suggested, with None for those that are left open."""

    @cached_property
    def added(self) -> Answers | None:
        """The answers that add the suggestions to the player's own, or None if there is no room for both."""
        character = self.evaluation.character
        questions = self.evaluation.questions
        merged = {key: _merge(questions.get(key), character.answer(key), new) for key, new in self.answers.items()}
        changes = {key: answer for key, answer in merged.items() if not _is_same(answer, character.answer(key))}
        if any(answer is _CLASH for answer in merged.values()):
            return None
        if changes and any(not _is_same(merged[key], answer) for key, answer in self.answers.items()):
            allowed = objection_sizes(evaluate(character.with_answers(self.answers)))
            found = objection_sizes(evaluate(character.with_answers(changes)))
            if any(size > allowed.get(at, 0) for at, size in found.items()):
                return None
        return changes


def suggest(evaluation: Evaluation, step: str, archetype: Archetype) -> StepSuggestions:
    """Return the archetype's suggestions for a step of creation. No dice are rolled, and nothing is changed."""
    if not any(map(_is_suggestible, evaluation.steps[step].questions)):
        return StepSuggestions(evaluation, {}, {})
    config = load_config(evaluation.game)
    preferences = _SteadyPreferences(config, archetype)
    start = evaluate(_rewind(evaluation, step), step)
    draft = _DraftWithoutDice(start, evaluate(CharacterData.blank(evaluation.game.id)), preferences.chance)
    fill_step(draft, preferences, step)
    suggested = draft.evaluation if draft.evaluation.opened == step else evaluate(draft.character, step)
    questions = suggested.steps[step].questions
    answers = {each.key: suggested.character.answer(each.key) for each in questions if _is_suggestible(each)}
    picks = {}
    cards = [card for each in questions if isinstance(each, Shortcuts) for card in each.options if card.chosen]
    for card in cards:
        answers |= {key: suggested.character.answer(key) for key in card.fills}
    for question in questions:
        if isinstance(question, Shortcuts) or answers.get(question.key):
            for option, amount in _list_picks(question):
                reason = _find_reason(config, archetype, question, option, cards)
                picks[question.key, option.id] = Suggestion(option.name, reason, amount, _show(question, amount))
        elif isinstance(question, Text) and question.about and not evaluation.character.answer(question.key):
            answers[question.key] = suggested.character.answer(question.key)
    # A switch that is off is stored as no answer.
    return StepSuggestions(evaluation, picks, {key: answer or None for key, answer in answers.items()})


def take_suggestions(
    character: CharacterData, step: str, archetype: Archetype, chance: Random, *, replace: bool = False
) -> CharacterData:
    """Roll the step's missing dice and add its suggestions. The player's picks give way only with `replace`."""
    rolled = _roll_dice(character, step, chance)
    while True:
        suggestions = suggest(evaluate(rolled), step, archetype)
        taken = rolled.with_answers(suggestions.answers if replace else suggestions.added or {})
        # An answer can call for dice, as an age does, and those dice can open further choices.
        rolled = _roll_dice(taken, step, chance)
        if rolled.dice == taken.dice:
            return taken


def take_all_suggestions(character: CharacterData, archetype: Archetype, chance: Random) -> CharacterData:
    """Add the suggestions of every step that has room for them, and then fill whatever is still open."""
    taken = character
    done = {RULINGS_STEP}
    while step := next((s for s in evaluate(taken).steps.values() if s.key not in done and s.advance is None), None):
        done.add(step.key)
        taken = take_suggestions(taken, step.key, archetype, chance)
    if taken.advances:
        # Creation now looks finished, so a fill of what is open would go straight to the advances and write no texts.
        taken = fill(taken, chance, steps=done, archetype=archetype.id)
    filled = fill(taken, chance, archetype=archetype.id)
    if (evaluation := evaluate(filled)).legal:
        return mend_additions(evaluation, character)
    # The suggestions know nothing of the player's picks in later steps. The generator works around those.
    return fill(character.model_copy(update={"dice": filled.dice}), chance, archetype=archetype.id)


def list_ideas(game: Game[Any], key: str, archetype: Archetype | None) -> list[str]:
    """Return the texts that the generator might write for a question."""
    if key == "concept":
        return list(archetype.concepts) if archetype else []
    return list(find_lines(key, _SteadyPreferences(load_config(game), archetype or NO_ARCHETYPE)))


def _roll_dice(character: CharacterData, step: str, chance: Random) -> CharacterData:
    evaluation = evaluate(character)
    draft = CharacterDraft(evaluation, evaluation, chance)
    draft.throw(list_due_dice(evaluation.steps[step].questions))
    return draft.character


class _NoChance(Random):
    """It stands in for the generator's chance, and always gives the same."""

    def random(self) -> float:
        return 0.5

    def uniform(self, a: float, b: float) -> float:
        return a


class _SteadyPreferences(Preferences):
    """The preferences of an archetype at its most typical: what it likes comes in the order listed."""

    extra_skills = 0

    def __init__(self, config: GeneratorConfig, archetype: Archetype) -> None:
        super().__init__(config, archetype, _NoChance())
        self.answers |= config.suggested | archetype.suggested
        self._places = {name: place for place, name in enumerate(dict.fromkeys((*archetype.likes, *config.likes)))}

    def score(self, option: Option) -> float:
        if self.likes(option.id) and not self.wants(option.id):
            return 500 - self._places.get(option.id, self._places.get(strip_family(option.id), 0))
        return super().score(option)


class _DraftWithoutDice(CharacterDraft):
    def throw(self, questions: Iterable[DiceQuestion]) -> None:
        """Leave the dice alone, since a suggestion must not rest on a roll that has not been made."""


def _is_suggestible(question: Question) -> bool:
    """Tell whether it is a choice of the character's. A number with a default, such as a budget, is the table's."""
    if question.locked or (isinstance(question, Number) and question.default):
        return False
    return isinstance(question, Choice | Switch) and not isinstance(question, Shortcuts)


def _rewind(evaluation: Evaluation, step: str) -> CharacterData:
    """Return the character without the choices and texts of this step and all later ones. Its dice stay."""
    steps = [each for each in evaluation.steps.values() if each.advance is None and each.key != RULINGS_STEP]
    later = steps[[each.key for each in steps].index(step) :]
    keys = [q.key for each in later for q in each.questions if _is_suggestible(q) or isinstance(q, Text)]
    return evaluation.character.with_advances([]).with_answers(dict.fromkeys(keys))


def _list_picks(question: Question) -> Iterator[tuple[Option, int | None]]:
    """Yield each option that an answer takes, with its rank or score."""
    match question:
        case Switch():
            yield Option("", question.label), None
        case Number():
            yield Option("", question.label), question.answer
        case Place():
            yield from ((each, question.answer[each.id]) for each in question.options if each.id in question.answer)
        case Ranks():
            bought = (each for each in question.options if each.rank > each.floor)
            yield from ((each, None if question.is_shop and each.rank == 1 else each.rank) for each in bought)
        case Picks(repeats=True):
            times = {name: count for name, count in Counter(question.answer).items() if count > 1}
            yield from ((each, times.get(each.id)) for each in question.options if each.chosen)
        case Choice():
            yield from ((each, None) for each in question.options if each.chosen)


def _show(question: Question, amount: int | None) -> str:
    if amount is None:
        return ""
    if isinstance(question, Place):
        return question.format_score(amount)
    is_count = isinstance(question, Picks) or (isinstance(question, Ranks) and question.is_shop)
    return f"× {amount}" if is_count else str(amount)


def _find_reason(
    config: GeneratorConfig, archetype: Archetype, question: Question, option: Option, cards: list[Option]
) -> str:
    """Return the reason that is written for all picks of this question, or else for this one."""
    for card in cards:
        if isinstance(filled := card.fills.get(question.key), list) and option.id in filled:
            return f"It comes with {card.name}."
    for name in (f"{question.key}/*", option.id, strip_family(option.id)):
        for reason, names in (*archetype.reasons.items(), *config.reasons.items()):
            if name in names:
                return reason
    return LEFTOVER


_CLASH = object()


def _merge(question: Question | None, own: Any, suggested: Any) -> Any:
    """Return the least answer that holds both, or `_CLASH` if there is none."""
    if not own or not suggested or own == suggested:
        return own or suggested
    if isinstance(own, list) and isinstance(suggested, list) and all(isinstance(name, str) for name in own):
        return [*own, *(Counter(suggested) - Counter(own)).elements()]
    if not (isinstance(own, dict) and isinstance(suggested, dict)):
        return _CLASH
    if isinstance(question, Place):
        return suggested if own.items() <= suggested.items() else _CLASH
    if all(type(rank) is int for rank in own.values()):
        return own | {name: rank for name, rank in suggested.items() if rank > own.get(name, 0)}
    return _CLASH


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return sorted(one, key=str) == sorted(other, key=str)
    return bool((one or None) == (other or None))
