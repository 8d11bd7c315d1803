"""Fills a character by going through its steps in order, as a player would."""

from collections.abc import Collection, Iterable
from random import Random
from typing import Any

from rulesets.core.career import find_step_over_cap
from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.generator.answers import choose_answer, write_answer
from rulesets.core.generator.config import UnknownChoiceError, find_archetype, find_game, load_config
from rulesets.core.generator.draft import CharacterDraft
from rulesets.core.generator.preferences import Preferences, infer_archetype
from rulesets.core.questions import DiceQuestion, Lines, Question, Step, Text
from rulesets.core.repairs import find_pitfalls, list_fixes
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.words import Amount

ATTEMPTS = 30
"""Early choices can lead to a dead end, most of all where Starter content is switched off."""
FEW_ATTEMPTS = 5
"""The archetype that was asked for gets this many, as does a character that is already broken or slow to judge."""
MANY_ENTRIES = 500


def generate(
    game_id: str,
    chance: Random,
    *,
    archetype: str | None = None,
    answers: Answers | None = None,
    level: int | None = None,
) -> CharacterData:
    """Make a whole character. `answers` are kept as a player's would be, and may hold rulings."""
    character = CharacterData.blank(find_game(game_id).id).with_answers(answers or {})
    return fill(character if level is None else at_level(character, level), chance, archetype=archetype)


def at_level(character: CharacterData, level: int) -> CharacterData:
    game = find_game(character.game)
    if not (game.levelled and game.start):
        raise UnknownChoiceError(f"{game.name} has no levels.")
    least = game.start.least
    most = game.start.most
    raised = character.with_advances([{} for _ in range(min(level, most) - least)])
    if step := find_step_over_cap(evaluate(raised)):
        most = least + (step.advance or 0)
    if not least <= level <= most:
        bound = f"start at {least}" if level < least else f"end at {most}"
        raise UnknownChoiceError(f"{game.name} has no level {level}. Its levels {bound}.")
    return raised


def fill(
    character: CharacterData, chance: Random, *, steps: Collection[str] | None = None, archetype: str | None = None
) -> CharacterData:
    """Add to the named steps, or to all that is open, and take nothing away. The result is self-contained."""
    given = evaluate(character)
    config = load_config(given.game)
    asked_for = find_archetype(given.game, archetype) if archetype else None
    scope = _Scope(given, steps)
    best = given
    dice = character.dice
    slow = bool(character.advances) or len(character.content) > MANY_ENTRIES
    unpromising = slow or any(problem.broken for problem in given.errors)
    for attempt in range(FEW_ATTEMPTS if unpromising else ATTEMPTS):
        # Every attempt inherits the dice of those before it: only choices are tried again.
        start = evaluate(character.model_copy(update={"dice": dice})) if attempt else given
        draft = CharacterDraft(start, given, chance)
        if not asked_for or attempt >= FEW_ATTEMPTS:
            # Dice first, so that the archetype can suit them.
            questions = (q for step in given.steps.values() if scope.covers(step) for q in step.questions)
            draft.throw(question for question in questions if isinstance(question, DiceQuestion) and question.required)
            preferences = Preferences(config, infer_archetype(draft, config), chance)
        else:
            preferences = Preferences(config, asked_for, chance)
        _fill_steps(draft, preferences, scope)
        dice = draft.character.dice
        if not attempt or scope.shortfall(draft.evaluation) < scope.shortfall(best):
            best = draft.evaluation
        if scope.is_final(best):
            break
    if steps is None:
        best = _avoid_pitfalls(best, given, scope)
    return best.self_contained().model_copy(update={"dice": dice})


def mend_additions(filled: Evaluation, given: CharacterData) -> CharacterData:
    """Return a filled character without the pitfalls that come only from what was added to `given`."""
    before = evaluate(given)
    return _avoid_pitfalls(filled, before, _Scope(before, None)).self_contained()


def _avoid_pitfalls(filled: Evaluation, given: Evaluation, scope: "_Scope") -> Evaluation:
    """Take a fix for each pitfall, where one changes only the generator's own answers and leaves nothing open."""

    def is_own(key: str) -> bool:
        return given.character.answer(key) is None and key in filled.step_of and scope.covers(filled.step_of[key])

    for first in find_pitfalls(filled):
        same = (each for each in find_pitfalls(filled) if (each.key, each.code) == (first.key, first.code))
        pitfall = next(same, None)
        for fix in list_fixes(filled, pitfall) if pitfall and is_own(pitfall.key) else ():
            if fix.rolls or not all(map(is_own, fix.answers)):
                continue
            fixed = evaluate(filled.character.with_answers(fix.answers))
            if len(fixed.errors) <= len(filled.errors):
                filled = fixed
                break
    return filled


class _Scope:
    """The steps to fill. If none are named, finished ones are left alone and spare points go to the latest advance."""

    def __init__(self, given: Evaluation, steps: Collection[str] | None) -> None:
        self._given = given
        self._steps = steps
        self._latest = len(given.character.advances) - 1 if given.game.advance else -1
        unfinished = any(problem.todo and given.steps[problem.step].advance is None for problem in given.errors)
        self._creation = unfinished or self._latest < 0

    def covers(self, step: Step) -> bool:
        if not self._is_named(step.key):
            return False
        if self._steps is not None or any(problem.todo for problem in step.problems):
            return True
        return self._creation if step.advance is None else step.advance == self._latest

    def shortfall(self, evaluation: Evaluation) -> Amount:
        return sum(problem.size for problem in evaluation.errors if self._is_named(problem.step))

    def is_final(self, evaluation: Evaluation) -> bool:
        """Tell whether no other choices could do better: every error left is one that the player brought."""
        left = (problem for problem in evaluation.errors if self._is_named(problem.step))
        return all(problem.broken and problem in self._given.errors for problem in left)

    def _is_named(self, step: str) -> bool:
        return step != RULINGS_STEP and (self._steps is None or step in self._steps)


def _fill_steps(draft: CharacterDraft, preferences: Preferences, scope: _Scope) -> None:
    # An answer can bring steps and questions into being, so the next one is looked up afresh each time.
    done: set[str] = set()
    while step := next((s for s in draft.evaluation.steps.values() if s.key not in done and scope.covers(s)), None):
        done.add(step.key)
        fill_step(draft, preferences, step.key)


def fill_step(draft: CharacterDraft, preferences: Preferences, step: str) -> None:
    done: set[str] = set()
    written: dict[str, Any] = {}
    while waiting := [q for q in draft.evaluation.steps[step].questions if q.key not in done]:
        # The archetype's own answers come first, since they decide which shortcuts fit.
        question = next((q for q in waiting if q.key in preferences.answers), waiting[0])
        done.add(question.key)
        if isinstance(question, Text | Lines):
            written |= write_answer(draft, preferences, question)
        elif isinstance(question, DiceQuestion):
            draft.throw(list_due_dice(waiting))
        else:
            choose_answer(draft, preferences, question)
    if written:
        draft.take_first([written])


def list_due_dice(questions: Iterable[Question]) -> list[DiceQuestion]:
    """Return the dice that are still to roll. Optional ones are rolled too, unless they stand in for a choice."""
    dice = (each for each in questions if isinstance(each, DiceQuestion) and each.missing(each.answer))
    return [each for each in dice if each.required or not each.resets]
