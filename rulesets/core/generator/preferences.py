"""Which archetype fits a character, and how much that archetype would like each option."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from rulesets.core.evaluation import Evaluation
from rulesets.core.generator.config import Archetype, GeneratorConfig
from rulesets.core.generator.draft import CharacterDraft
from rulesets.core.questions import Choice, DiceQuestion, Option, Place, Question, Ranks, Switch
from rulesets.core.values import strip_family

NO_ARCHETYPE = Archetype(id="", name="")
"""It stands in where a game has no archetypes."""
# The points that an archetype scores when one is inferred.
OWN_CONCEPT = 100
NAMED_IN_CONCEPT = 24
CONTRADICTED = -18
UNAVAILABLE = -3
WANTED = 6.0
LIKED = 2.0
JITTER = 2.5


def may_take(option: Option) -> bool:
    return not (option.closed or option.odd) and (option.entry is None or option.entry.source != "custom")


def unmet_requirements(evaluation: Evaluation) -> dict[str, int]:
    """Return how far each value is below what the chosen entries require."""
    short: dict[str, int] = {}
    for question in evaluation.questions.values():
        for option in question.options if isinstance(question, Choice) else ():
            for key, least in option.entry.requires.items() if option.chosen and option.entry else ():
                name = strip_family(key)
                short[name] = max(short.get(name, 0), int(least - evaluation.values.totals.get(key, 0)))
    return short


class Preferences:
    extra_skills = 2
    """How many skills are taken up beside the archetype's own."""

    def __init__(self, config: GeneratorConfig, archetype: Archetype, chance: Random) -> None:
        self.config = config
        self.archetype = archetype
        self.chance = chance
        self.answers: dict[str, Any] = config.answers | archetype.answers
        self.lines = config.lines | archetype.lines
        self._wants = {name: place for place, name in enumerate(archetype.wants)}
        self._likes = frozenset((*config.likes, *archetype.likes))

    def wants(self, key: str) -> bool:
        return key in self._wants or strip_family(key) in self._wants

    def likes(self, key: str) -> bool:
        return key in self._likes or strip_family(key) in self._likes

    def favours(self, option: Option) -> bool:
        return self.wants(option.id) or self.likes(option.id)

    def ranked(self, options: Iterable[Option]) -> list[Option]:
        """Sort options: the wanted ones by importance, then the rest at random with a lean to what is liked."""
        return sorted(options, key=lambda option: -self.score(option))

    def score(self, option: Option) -> float:
        if self.wants(option.id):
            # An option named in full comes before one that only shares its last part.
            return 1000 - self._wants.get(option.id, self._wants.get(strip_family(option.id), 0) + 0.5)
        effects = [(name.lower(), change) for name, _, change in option.scores]
        if option.entry:
            effects += [*option.entry.bonuses.items(), *dict.fromkeys(option.entry.requires, 1).items()]
        fit = sum(max(-2, min(change, 2)) * (2 * self.wants(key) + self.likes(key)) for key, change in effects)
        return 0.7 * self.likes(option.id) + max(-0.6, min(0.1 * fit, 0.3)) + self.chance.random()


def infer_archetype(draft: CharacterDraft, config: GeneratorConfig) -> Archetype:
    evaluation = draft.evaluation
    hints: dict[str, float] = defaultdict(float)
    for question in evaluation.questions.values():
        for name, strength in _hints(question):
            hints[strip_family(name)] += strength
    for entries in evaluation.game.shipped.values():
        hints |= {name: UNAVAILABLE for name, entry in entries.items() if evaluation.library.refusal(entry)}

    def fit(archetype: Archetype) -> float:
        wanted = sum(hints[strip_family(name)] * 0.85**place for place, name in enumerate(archetype.wants))
        liked = sum(max(0, hints[strip_family(name)]) for name in archetype.likes)
        contradicted = sum(_is_contradicted(draft, key, answer) for key, answer in archetype.answers.items())
        concept = _concept_fit(evaluation, archetype)
        return WANTED * wanted + LIKED * liked + CONTRADICTED * contradicted + concept + draft.chance.uniform(0, JITTER)

    for archetype in sorted(config.archetypes, key=fit, reverse=True):
        open_answers = {key: answer for key, answer in archetype.answers.items() if draft.character.answer(key) is None}
        if not open_answers or draft.accepts(draft.evaluate_with(open_answers)):
            return archetype
    return NO_ARCHETYPE


def is_step_touched(draft: CharacterDraft, key: str) -> bool:
    """Tell whether the player has answered anything in this question's step."""
    questions = step.questions if (step := draft.given.step_of.get(key)) else ()
    return any(draft.given.character.answer(question.key) is not None for question in questions)


def _is_contradicted(draft: CharacterDraft, key: str, answer: object) -> bool:
    question = draft.evaluation.questions.get(key)
    if question is None or question.answer is None or question.answer == answer:
        return False
    # A switch that is off may only be one that the player has not come to yet.
    return not isinstance(question, Switch) or is_step_touched(draft, key)


def _hints(question: Question) -> Iterator[tuple[str, float]]:
    """Yield the options that an answer points to, each with a strength of about 1 at most."""
    if isinstance(question, DiceQuestion):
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
    return NAMED_IN_CONCEPT * sum(bool(re.search(rf"\b{re.escape(cue)}", written)) for cue in cues)
