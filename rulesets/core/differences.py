"""How one version of a character differs from another, in the game's words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulesets.core.evaluation import Evaluation
from rulesets.core.questions import (
    Choice,
    DiceQuestion,
    Lines,
    Number,
    Pick,
    Picks,
    Place,
    Question,
    Ranks,
    Shortcuts,
    Switch,
    Text,
)
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.search import name_sort_key
from rulesets.core.words import figure, join_words, quoted

NO_VALUE = "none"
EXCERPT = 80


class Difference(NamedTuple):
    """One thing that differs, with both sides in words. A side that has nothing is `NO_VALUE`."""

    kind: Literal["choice", "words", "rule", "number"]
    """"words" is writing that no rule reads, and "number" follows from the others."""
    label: str
    before: str
    after: str

    @property
    def is_added(self) -> bool:
        return self.before == NO_VALUE

    @property
    def is_removed(self) -> bool:
        return self.after == NO_VALUE


def differences(before: Evaluation, after: Evaluation) -> list[Difference]:
    found = (
        *_answer_differences(before, after),
        *_rule_differences(before, after),
        *_unused_differences(before, after),
        *number_differences(before, after),
    )
    return [difference for difference in found if difference.before != difference.after]


def is_prose(question: Question) -> bool:
    """Tell whether a question asks for writing that no rule acts on, which is any but a keyterm."""
    return isinstance(question, Text | Lines) and not (question.about and question.look != "aside")


def number_differences(before: Evaluation, after: Evaluation) -> list[Difference]:
    old = before.values.totals
    new = after.values.totals
    return [
        Difference(
            "number",
            _value_name(after if key in new else before, key),
            *(figure(totals[key]) if key in totals else NO_VALUE for totals in (old, new)),
        )
        for key in dict.fromkeys((*new, *old))
        if old.get(key) != new.get(key)
    ]


def _value_name(evaluation: Evaluation, key: str) -> str:
    """Name a value. A skill's number is not always its rank, so it is "Piloting bonus" where it has a sign."""
    name = evaluation.library.label(key)
    lines = (line for section in evaluation.sheet.sections for line in section.lines) if ":" in key else ()
    is_bonus = any(line.value and line.value.key == key and line.signed for line in lines)
    return f"{name} bonus" if is_bonus else name


def format_answer(question: Question | None) -> str:
    """Return a question's answer as a player would say it."""
    if isinstance(question, Pick) and (chosen := [option.name for option in question.options if option.chosen]):
        return chosen[0]
    if question is None or (not question.answer and not isinstance(question, Number)):
        return "no" if isinstance(question, Switch) else NO_VALUE
    answer = question.answer
    names = {option.id: option.name for option in question.options} if isinstance(question, Choice) else {}
    match question:
        case Switch():
            return "yes"
        case Number():
            return NO_VALUE if answer is None else figure(answer)
        case DiceQuestion():
            return " ".join(map(str, answer))
        case Lines():
            return "; ".join(": ".join(row.values()) if question.columns else row for row in answer)
        case Place():
            return ", ".join(f"{names[key]} {question.format_score(n)}" for key, n in answer.items())
        case Ranks():
            ranks = (f"{option.name} {option.rank}" for option in question.options if option.chosen)
            return ", ".join(sorted(ranks, key=name_sort_key))
        case Picks():
            return join_words(sorted((names[key] for key in answer), key=name_sort_key), most=len(answer))
    return str(answer)


def _answer_differences(before: Evaluation, after: Evaluation) -> Iterator[Difference]:
    seen: set[str] = set()
    for evaluation in (after, before):
        for step in evaluation.steps.values():
            prefix = "" if step.advance is None else f"{step.title}: "
            for question in step.questions if step.key != RULINGS_STEP else ():
                if question.key not in seen and not isinstance(question, Shortcuts):
                    seen.add(question.key)
                    old = before.questions.get(question.key)
                    new = after.questions.get(question.key)
                    if ((old and old.answer) or None) != ((new and new.answer) or None):
                        yield from _question_differences(question, prefix, old, new)


def _question_differences(
    question: Question, prefix: str, old: Question | None, new: Question | None
) -> Iterator[Difference]:
    label = prefix + question.label
    if isinstance(question, Ranks):
        was, now = ({o.id: o for o in q.options if o.chosen} if isinstance(q, Ranks) else {} for q in (old, new))
        for key, option in (was | now).items():
            ranks = (str(side[key].rank if key in side else option.floor) for side in (was, now))
            yield Difference("choice", prefix + option.name, *ranks)
    elif isinstance(question, Picks) and not question.repeats:
        had, has = ([o.name for o in q.options if o.chosen] if isinstance(q, Picks) else [] for q in (old, new))
        sides = (sorted(set(side) - set(other), key=name_sort_key) for side, other in ((had, has), (has, had)))
        yield Difference("choice", label, *(join_words(names, most=40) or NO_VALUE for names in sides))
    elif isinstance(question, Text | Lines):
        kind: Literal["choice", "words"] = "words" if is_prose(question) else "choice"
        texts = format_answer(old), format_answer(new)
        if max(map(len, texts)) > EXCERPT:
            texts = (
                NO_VALUE if texts[0] == NO_VALUE else "as it was",
                "rewritten" if texts[1] != NO_VALUE else NO_VALUE,
            )
        yield Difference(kind, label, *texts)
    else:
        yield Difference("choice", label, format_answer(old), format_answer(new))


def _rule_differences(before: Evaluation, after: Evaluation) -> Iterator[Difference]:
    for key, ruling in after.game.ruling.items():
        yield Difference("rule", ruling.label, ruling.named(before.rulings[key]), ruling.named(after.rulings[key]))
    for used, entry in after.used.items():
        if (earlier := before.used.get(used, entry)) != entry:
            sides = (
                f"{each.name}: {side.library.in_words(each)}" for side, each in ((before, earlier), (after, entry))
            )
            yield Difference("rule", entry.name, *sides)
    old = before.character.adjustments
    new = after.character.adjustments
    for evaluation, side, other in ((after, new, old), (before, old, new)):
        others = {(each.key, each.amount, each.label) for each in other}
        for each in side:
            if (each.key, each.amount, each.label) not in others:
                effect = evaluation.library.describe_bonus(each.key, each.amount)
                yield Difference("rule", each.label, *((NO_VALUE, effect) if side is new else (effect, NO_VALUE)))


def _unused_differences(before: Evaluation, after: Evaluation) -> Iterator[Difference]:
    """Compare what a file holds without using it: custom entries that are not chosen, and answers not asked for."""
    sides = (before, after)
    old, new = ({(each.kind, each.id): each for each in side.character.content} for side in sides)
    for key, entry in (old | new).items():
        is_listed = key in old and key in new and key in before.used and key in after.used
        if entry.source == "custom" and old.get(key) != new.get(key) and not is_listed:
            states = ("as it was", "rewritten") if key in old and key in new else ("kept", "deleted")
            yield Difference("words", f"Custom entry {entry.name}", *(states if key in old else (NO_VALUE, "added")))
    asked = {key.partition(".")[0] for side in sides for key in side.questions}
    for name in before.character.choices | after.character.choices:
        if name not in asked:
            answers = (side.character.choices.get(name) for side in sides)
            label = f"{name.replace('_', ' ').capitalize()} (not in use)"
            yield Difference("words", label, *(quoted(answer) if answer else NO_VALUE for answer in answers))
