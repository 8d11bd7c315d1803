"""Going through the steps in order, as a player would."""

from collections.abc import Collection
from random import Random
from typing import Any

from rulesets.core.career import beyond_cap
from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import RULINGS_STEP, Evaluation, evaluate
from rulesets.core.generator import picking, ranking, shopping, writing
from rulesets.core.generator.draft import Draft
from rulesets.core.generator.guide import UnknownChoiceError, find_archetype, find_game, guide_of
from rulesets.core.generator.inference import infer, is_touched
from rulesets.core.generator.taste import Taste
from rulesets.core.questions import (
    Dice,
    Lines,
    Number,
    Pick,
    Picks,
    Place,
    Question,
    Ranks,
    Shortcuts,
    Step,
    Switch,
    Text,
)
from rulesets.core.words import Amount

ATTEMPTS = 30
"""Early choices can lead to a dead end, most of all where Starter content is switched off."""
FEW_ATTEMPTS = 5
"""For the archetype that was asked for, and in all for a character that is broken already or slow to judge."""
MANY_ENTRIES = 500


def generate(
    game_id: str,
    chance: Random,
    *,
    archetype: str | None = None,
    answers: Answers | None = None,
    level: int | None = None,
) -> CharacterData:
    """A whole character. `answers` are kept as a player's would be, and may hold rulings."""
    character = CharacterData.blank(find_game(game_id).id).with_answers(answers or {})
    return fill(character if level is None else at_level(character, level), chance, archetype=archetype)


def at_level(character: CharacterData, level: int) -> CharacterData:
    game = find_game(character.game)
    if not (game.levelled and game.start):
        raise UnknownChoiceError(f"{game.name} has no levels.")
    least, most = game.start.least, game.start.most
    raised = character.with_advances([{} for _ in range(min(level, most) - least)])
    if step := beyond_cap(evaluate(raised)):
        most = least + (step.advance or 0)
    if not least <= level <= most:
        bound = f"start at {least}" if level < least else f"end at {most}"
        raise UnknownChoiceError(f"{game.name} has no level {level}. Its levels {bound}.")
    return raised


def fill(
    character: CharacterData, chance: Random, *, steps: Collection[str] | None = None, archetype: str | None = None
) -> CharacterData:
    """Adds to the named steps, or to all that is open, and takes nothing away. The result is self-contained."""
    given = evaluate(character)
    guide = guide_of(given.game)
    asked_for = find_archetype(given.game, archetype) if archetype else None
    scope = _Scope(given, steps)
    best, dice = given, character.dice
    slow = bool(character.advances) or len(character.content) > MANY_ENTRIES
    unpromising = slow or any(problem.broken for problem in given.errors)
    for attempt in range(FEW_ATTEMPTS if unpromising else ATTEMPTS):
        # Every attempt inherits the dice of those before it: only choices are tried again.
        draft = Draft(evaluate(character.model_copy(update={"dice": dice})) if attempt else given, given, chance)
        if not asked_for or attempt >= FEW_ATTEMPTS:
            # Dice first, so that the archetype can suit them.
            questions = (q for step in given.steps.values() if scope.covers(step) for q in step.questions)
            draft.throw(question for question in questions if isinstance(question, Dice) and question.required)
            taste = Taste(guide, infer(draft, guide), chance)
        else:
            taste = Taste(guide, asked_for, chance)
        _walk(draft, taste, scope)
        dice = draft.character.dice
        if not attempt or scope.shortfall(draft.evaluation) < scope.shortfall(best):
            best = draft.evaluation
        if scope.is_settled(best):
            break
    return best.self_contained().model_copy(update={"dice": dice})


class _Scope:
    """The steps to fill. Left to itself it spares a finished past: spare points go into the latest advance."""

    def __init__(self, given: Evaluation, steps: Collection[str] | None) -> None:
        self._given = given
        self._steps = steps
        self._latest = len(given.character.advances) - 1 if given.game.advance else -1
        unfinished = any(problem.todo and given.steps[problem.step].advance is None for problem in given.errors)
        self._creation = unfinished or self._latest < 0

    def covers(self, step: Step) -> bool:
        if not self._named(step.key):
            return False
        if self._steps is not None or any(problem.todo for problem in step.problems):
            return True
        return self._creation if step.advance is None else step.advance == self._latest

    def shortfall(self, evaluation: Evaluation) -> Amount:
        return sum(problem.size for problem in evaluation.errors if self._named(problem.step))

    def is_settled(self, evaluation: Evaluation) -> bool:
        """Nothing is left that other choices could mend: any error is one that the player brought, unchanged."""
        left = (problem for problem in evaluation.errors if self._named(problem.step))
        return all(problem.broken and problem in self._given.errors for problem in left)

    def _named(self, step: str) -> bool:
        return step != RULINGS_STEP and (self._steps is None or step in self._steps)


def _walk(draft: Draft, taste: Taste, scope: _Scope) -> None:
    # An answer can bring steps and questions into being, so the next one is looked up afresh each time.
    done: set[str] = set()
    while step := next((s for s in draft.evaluation.steps.values() if s.key not in done and scope.covers(s)), None):
        done.add(step.key)
        draft.enter(step.key)
        _fill_step(draft, taste)


def _fill_step(draft: Draft, taste: Taste) -> None:
    done: set[str] = set()
    written: dict[str, Any] = {}
    while waiting := [q for q in draft.evaluation.steps[draft.step].questions if q.key not in done]:
        # The archetype's own answers come first, since they decide which shortcuts fit.
        question = next((q for q in waiting if q.key in taste.answers), waiting[0])
        done.add(question.key)
        if isinstance(question, Text | Lines):
            written |= _written(draft, taste, question)
        elif isinstance(question, Dice):
            draft.throw(other for other in waiting if isinstance(other, Dice) and _is_due(other))
        else:
            _choose(draft, taste, question)
    if written:
        draft.take_first([written])


def _is_due(dice: Dice) -> bool:
    """Optional dice are thrown too, unless they stand in for a choice."""
    return dice.required or not dice.resets


def _written(draft: Draft, taste: Taste, question: Text | Lines) -> Answers:
    saved = draft.character.answer(question.key)
    if isinstance(question, Text):
        text = draft.is_blank(question) and (taste.answers.get(question.key) or writing.text(question, taste))
        return {question.key: text} if text else {}
    rows = writing.rows(question, taste) if isinstance(saved, list | None) else []
    return {question.key: [*(saved or []), *rows]} if rows else {}


def _choose(draft: Draft, taste: Taste, question: Question) -> None:
    key, blank = question.key, draft.is_blank(question)
    if blank and key in taste.answers:
        # In a step that the player has worked on, a switch that is off was left off.
        left_off = isinstance(question, Switch) and is_touched(draft, key)
        if left_off or draft.take_first([{key: taste.answers[key]}]):
            return
    match question:
        case Number() if blank and question.answer is None:
            picking.number(draft, taste, key)
        case Pick() if blank and question.answer is None and (question.required or question.budget):
            picking.pick(draft, taste, key)
        case Picks() if question.most is None or len(question.answer) < question.most:
            picking.picks(draft, taste, key)
        case Place():
            picking.place(draft, taste, question)
        case Shortcuts():
            picking.shortcut(draft, taste, key)
        case Ranks(look="shop"):
            shopping.shop(draft, taste, key)
        case Ranks():
            ranking.ranks(draft, taste, key)
