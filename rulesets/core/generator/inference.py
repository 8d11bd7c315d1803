"""Which archetype fits what the player has chosen and rolled so far."""

import re
from collections.abc import Iterator

from rulesets.core.evaluation import Evaluation
from rulesets.core.generator.draft import Draft
from rulesets.core.generator.guide import Archetype, Guide
from rulesets.core.generator.taste import NOBODY
from rulesets.core.questions import Choice, Dice, Place, Question, Ranks, Switch
from rulesets.core.values import strip_family

OWN_CONCEPT = 100
"""The concept is one of the archetype's own, as after filling the first step."""
NAMED = 24
AT_ODDS = -18
UNAVAILABLE = -3
WANTED, LIKED = 6.0, 2.0
WHIM = 2.5


def infer(draft: Draft, guide: Guide) -> Archetype:
    evaluation = draft.evaluation
    signs: dict[str, float] = {}
    for question in evaluation.questions.values():
        for name, strength in _signs(question):
            signs[strip_family(name)] = signs.get(strip_family(name), 0) + strength
    for entries in evaluation.game.shipped.values():
        signs |= {name: UNAVAILABLE for name, entry in entries.items() if evaluation.library.refusal(entry)}

    def fit(archetype: Archetype) -> float:
        wanted = sum(signs.get(strip_family(name), 0) * 0.85**place for place, name in enumerate(archetype.wants))
        liked = sum(max(0, signs.get(strip_family(name), 0)) for name in archetype.likes)
        odds = sum(_settled_otherwise(draft, key, answer) for key, answer in archetype.answers.items())
        told = _concept_fit(evaluation, archetype)
        return WANTED * wanted + LIKED * liked + AT_ODDS * odds + told + draft.chance.uniform(0, WHIM)

    for archetype in sorted(guide.archetypes, key=fit, reverse=True):
        open_answers = {key: answer for key, answer in archetype.answers.items() if draft.character.answer(key) is None}
        if not open_answers or draft.accepts(draft.trial(open_answers)):
            return archetype
    return NOBODY


def is_touched(draft: Draft, key: str) -> bool:
    """Whether the player has answered anything in this question's step."""
    given = draft.given
    steps = (step for step in given.steps.values() if any(question.key == key for question in step.questions))
    return any(given.character.answer(question.key) is not None for step in steps for question in step.questions)


def _settled_otherwise(draft: Draft, key: str, answer: object) -> bool:
    question = draft.evaluation.questions.get(key)
    if question is None or question.answer is None or question.answer == answer:
        return False
    # A switch that is off may only be one that the player has not come to yet.
    return not isinstance(question, Switch) or is_touched(draft, key)


def _signs(question: Question) -> Iterator[tuple[str, float]]:
    """Options that the answer speaks for, each with a strength of about 1 at most."""
    if isinstance(question, Dice):
        # Dice that are named after a score, such as "dice.int", speak for it when they are high.
        if question.answer:
            middle = question.count * (question.sides + 1) / 2
            yield question.key.partition(".")[2], 0.75 * (sum(question.answer) - middle) / middle
    elif isinstance(question, Place):
        yield from ((name, 1) for name, score in question.answer.items() if score == max(question.scores))
    elif isinstance(question, Ranks):
        bought = {option.id: option.rank - option.floor for option in question.options if option.rank > option.floor}
        top = max(bought.values(), default=1)
        yield from ((name, (ranks / top) ** 2) for name, ranks in bought.items())
    elif isinstance(question, Choice):
        yield from ((option.id, 1) for option in question.options if option.chosen)


def _concept_fit(evaluation: Evaluation, archetype: Archetype) -> float:
    question = evaluation.questions.get("concept")
    concept = question.answer if question else ""
    if concept in archetype.concepts:
        return OWN_CONCEPT
    written = concept.casefold()
    cues = {archetype.name.casefold(), archetype.id, *archetype.words}
    # From the start of a word, so that "medical" is a medic's and "replace" is no ace's.
    return NAMED * sum(bool(re.search(rf"\b{re.escape(cue)}", written)) for cue in cues)
