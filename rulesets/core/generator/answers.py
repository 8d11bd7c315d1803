"""Answers one question: with text, an option, a list of options, a number or a placing of scores."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rulesets.core.character import Answers
from rulesets.core.generator.draft import CANDIDATES, CharacterDraft, budget_share
from rulesets.core.generator.preferences import Preferences, is_step_touched, may_take
from rulesets.core.generator.purchases import buy_gear, buy_ranks
from rulesets.core.questions import (
    Choice,
    Lines,
    Number,
    Option,
    Pick,
    Picks,
    Place,
    Question,
    Ranks,
    Shortcuts,
    Switch,
    Text,
)

SYLLABLES = (
    ("Al", "Bren", "Cor", "Dar", "El", "Fen", "Gal", "Hal", "Is", "Jor", "Kel", "Lor", "Mar", "Nor", "Os", "Tam"),
    ("a", "an", "ek", "en", "eth", "ia", "ic", "in", "is", "o", "on", "ow", "ra", "ric", "us", "wyn"),
)
CONCEPTS = ("A drifter with a past", "A veteran looking for a cause", "A newcomer with something to prove")
UNDECIDED = "To be decided"
"""It is written where the rules need an answer and the game gives no lines."""
ROUNDS = 30
"""How many plans are made for one list. A new one is made whenever the rules refuse an addition."""
UNBOUNDED_PICKS = 2
"""A list that has neither a budget nor a limit gets this many."""


def write_answer(draft: CharacterDraft, preferences: Preferences, question: Text | Lines) -> Answers:
    saved = draft.character.answer(question.key)
    if isinstance(question, Text):
        text = _write_text(question, preferences) if draft.is_blank(question) else None
        return {question.key: text} if text else {}
    rows = _write_rows(question, preferences) if isinstance(saved, list | None) else []
    return {question.key: [*(saved or []), *rows]} if rows else {}


def choose_answer(draft: CharacterDraft, preferences: Preferences, question: Question) -> None:
    key = question.key
    blank = draft.is_blank(question)
    if blank and key in preferences.answers:
        # In a step that the player has worked on, a switch that is off was left off.
        left_off = isinstance(question, Switch) and is_step_touched(draft, key)
        if left_off or draft.take_first([{key: preferences.answers[key]}]):
            return
    match question:
        case Number() if blank and question.answer is None:
            _choose_number(draft, preferences, key)
        case Pick() if blank and question.answer is None and (question.required or question.budget):
            _choose_one(draft, preferences, key)
        case Picks() if question.most is None or len(question.answer) < question.most:
            _choose_several(draft, preferences, key)
        case Place():
            _place_scores(draft, preferences, question)
        case Shortcuts():
            _choose_shortcut(draft, preferences, key)
        case Ranks(is_shop=True):
            buy_gear(draft, preferences, key)
        case Ranks():
            buy_ranks(draft, preferences, key)


def _write_text(question: Text, preferences: Preferences) -> str:
    """Return a text from the game's lists, or "" where there is nothing worth writing."""
    if fixed := preferences.answers.get(question.key):
        return str(fixed)
    if question.key == "name":
        named = preferences.archetype if preferences.archetype.names else preferences.config
        joiner = named.joiner if named.names else ""
        return joiner.join(preferences.chance.choice(parts) for parts in named.names or SYLLABLES)
    concepts = preferences.archetype.concepts or CONCEPTS
    lines = concepts if question.key == "concept" else find_lines(question.key, preferences)
    fallback = UNDECIDED if question.required else ""
    return preferences.chance.choice(lines) if lines else fallback


def _write_rows(question: Lines, preferences: Preferences) -> list[Any]:
    """Return the rows to add, to reach the least number that the rules ask for."""
    written = {str(row).casefold() for row in question.answer}
    if len(written) >= question.least:
        return []
    lines = find_lines(question.key, preferences)
    spare = [*preferences.chance.sample(lines, len(lines)), *(f"{UNDECIDED} ({n + 1})" for n in range(question.least))]
    new = [line for line in spare if line.casefold() not in written][: question.least - len(written)]
    return [{next(iter(question.columns)): line} for line in new] if question.columns else list(new)


def find_lines(key: str, preferences: Preferences) -> tuple[str, ...]:
    """Return the texts for a key such as "keyterms.old-dread", or else those for all "keyterms"."""
    if key.startswith("advances."):
        key = key.split(".", 2)[2]
    return preferences.lines.get(key) or preferences.lines.get(key.partition(".")[0], ())


def _choose_number(draft: CharacterDraft, preferences: Preferences, key: str) -> None:
    """Draw a lowish number, and go higher if the player has spent what only a higher one pays for."""
    question: Number = draft.opened(key)
    suggested = [int(option.id) for option in question.options] or [question.least, question.least + 10]
    bounds = preferences.config.ranges.get(key, (min(suggested), max(suggested)))
    low, high = (min(max(bound, question.least), question.most) for bound in bounds)
    first = round(preferences.chance.triangular(low, high, low + (high - low) / 3))
    higher = (min(first + step**2, question.most) for step in range(CANDIDATES))
    draft.take_first({key: number} for number in dict.fromkeys(higher))


def _place_scores(draft: CharacterDraft, preferences: Preferences, question: Place) -> None:
    key = question.key
    saved = draft.character.answer(key) or {}
    # Scores that the player has seen stand in the order rolled are an answer too.
    seen = draft.given.questions.get(key)
    if not isinstance(saved, dict) or (not saved and seen and seen.answer):
        return
    scores = Counter(question.scores) - Counter(question.answer.values() if saved else ())
    empty = preferences.ranked(option for option in question.options if saved.get(option.id) is None)
    if placed := dict(zip((option.id for option in empty), sorted(scores.elements(), reverse=True), strict=False)):
        draft.take_first([{key: saved | placed}])


def _choose_shortcut(draft: CharacterDraft, preferences: Preferences, key: str) -> None:
    question: Shortcuts = draft.opened(key)
    if any(option.chosen for option in question.options):
        return

    def is_open(answer: Any, fill: Any) -> bool:
        if isinstance(answer, list) and isinstance(fill, list):
            return all(answer.count(item) <= fill.count(item) for item in answer)
        return answer is None or (answer or None) == (fill or None)

    def crowds_out(option: Option) -> bool:
        """Tell whether it would take the place of something that the archetype wants."""
        filled = [draft.evaluation.questions.get(name) for name in option.fills]
        return any(o.id in preferences.archetype.wants for q in filled if isinstance(q, Choice) for o in q.options)

    def additions(option: Option) -> Answers:
        return {name: fill for name, fill in option.fills.items() if fill is not None}

    fitting = [
        option
        for option in question.options
        if may_take(option) and all(is_open(draft.character.answer(name), fill) for name, fill in option.fills.items())
    ]
    favoured = [option for option in fitting if preferences.favours(option)]
    candidates = favoured or [option for option in fitting if not crowds_out(option)]
    draft.take_first(map(additions, preferences.ranked(candidates)))


def _choose_one(draft: CharacterDraft, preferences: Preferences, key: str) -> None:
    question: Pick = draft.opened(key)
    funds = budget_share(draft.evaluation, question, preferences.config)

    def is_too_costly(option: Option) -> bool:
        return (option.cost or 0) > funds and not preferences.wants(option.id)

    options = preferences.ranked(o for o in question.options if may_take(o) and not question.refusal(o))
    if not question.required:
        # An optional purchase is made only if it is liked, unless the archetype likes nothing.
        liked = filter(preferences.favours, options) if preferences.archetype.likes else options
        options = [option for option in liked if not is_too_costly(option)]
    draft.take_first({key: question.stored.get(option.id, option.id)} for option in sorted(options, key=is_too_costly))


def _choose_several(draft: CharacterDraft, preferences: Preferences, key: str) -> None:
    if not isinstance(draft.character.answer(key), list | None):
        return
    refused: set[str] = set()
    order: dict[str, int] = {}
    for _ in range(ROUNDS):
        question: Picks = draft.opened(key)
        order = order or {option.id: place for place, option in enumerate(preferences.ranked(question.options))}
        options = [option for option in question.options if may_take(option) and option.id not in refused]
        options.sort(key=lambda option: order.get(option.id, len(order)))
        plan = list(_plan_picks(question, options, budget_share(draft.evaluation, question, preferences.config)))
        taken = draft.take_plan(plan, lambda names: {key: [*(draft.character.answer(key) or []), *names]})
        if taken == len(plan):
            return
        refused.add(plan[taken])


def _plan_picks(question: Picks, options: list[Option], funds: float) -> Iterator[str]:
    held = list(question.answer)
    most = question.most
    if most is None:
        most = len(held) + len(options) if question.budget else max(question.least, UNBOUNDED_PICKS)
    while len(held) < most:
        needed = len(held) < question.least
        affordable = (option for option in options if needed or (option.cost or 0) <= funds)
        ready = [o for o in affordable if not (o.entry and o.entry.follows and o.entry.follows not in held)]
        if question.repeats:
            # The favourite comes round again, but not every time.
            places = {option.id: place for place, option in enumerate(ready)}
            ready.sort(key=lambda option: 1.5 * held.count(option.id) + places[option.id])
        option = next((option for option in ready if question.repeats or option.id not in held), None)
        if option is None:
            return
        held.append(option.id)
        funds -= float(option.cost or 0)
        yield option.id
