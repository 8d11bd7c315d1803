"""Says what a repair changes in the player's words, and weighs how much of their work it undoes."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from rulesets.core.character import Answers
from rulesets.core.evaluation import Evaluation
from rulesets.core.questions import Choice, Number, Option, Pick, Picks, Place, Question, Ranks, Text
from rulesets.core.repairs.candidates import option_counts
from rulesets.core.words import figure, join_words, quoted

MOST_NAMED = 4


class Alteration(NamedTuple):
    """One phrase of a repair's label. `loss` weighs how much of the player's work it undoes."""

    verb: str
    what: str
    loss: float = 1
    about: tuple[str, ...] = ()
    """What it changes. Two alterations with the same `about` differ only in amount."""


def is_superset(found: list[Alteration], other: list[Alteration]) -> bool:
    """Tell whether one repair does all that another does and more, so that it is not worth offering."""
    mine, theirs = ({change.about or change: change.loss for change in each} for each in (found, other))
    return mine != theirs and all(mine.get(about, -1) >= loss for about, loss in theirs.items())


def list_changes(before: Evaluation, after: Evaluation, answers: Answers) -> list[Alteration]:
    found: list[Alteration] = []
    for key, answer in answers.items():
        question = before.questions.get(key)
        if key.startswith("rulings."):
            name = quoted(key.partition(".")[2]) if question is None else f"on {_in_sentence(question.label)}"
            found.append(Alteration("remove", f"the ruling {name}"))
        elif question is None:
            # A question that an earlier move of the same repair opened.
            name = _in_sentence(after.questions[key].label) if key in after.questions else key
            found.append(Alteration("change", name))
        else:
            changes = _question_changes(question, after.questions.get(key), before.character.answer(key), answer)
            found += list(changes) or [_cleanup_change(question, answer)]
    return found


def write_label(found: list[Alteration]) -> str:
    """Return a label such as "Lower Ranged Combat to 1 and drop Perception"."""
    by_verb: dict[str, list[str]] = {}
    for change in sorted(found, key=lambda change: change.verb == "drop"):
        by_verb.setdefault(change.verb, []).append(change.what)
    phrases = [f"{verb} {join_words(whats, most=MOST_NAMED)}" for verb, whats in by_verb.items()]
    text = ", and ".join(phrases) if len(found) > len(phrases) else join_words(phrases)
    return text[:1].upper() + text[1:]


def _question_changes(question: Question, now: Question | None, saved: Any, answer: Any) -> Iterator[Alteration]:
    name = _in_sentence(question.label)
    if isinstance(question, Ranks | Picks | Pick):
        yield from _unreadable_changes(question, now, saved)
        if isinstance(question, Ranks):
            yield from _rank_changes(question, now)
        else:
            yield from _pick_changes(question, now)
    elif isinstance(question, Number) and question.answer is None and answer is not None:
        yield Alteration("set", f"{name} to {figure(answer)}")
    elif isinstance(question, Number) and question.answer is not None:
        number = answer or 0
        if " to " in name:  # "Raise points to convert to 3" would be hard to read.
            yield Alteration("set", f"{quoted(question.label)} to {figure(number)}")
        else:
            yield Alteration("raise" if number > question.answer else "lower", f"{name} to {figure(number)}")
    elif isinstance(question, Place) and answer:
        for option in question.options:
            if option.id in answer and option.id not in question.answer:
                yield Alteration("place", f"{question.format_score(answer[option.id])} on {option.name}")
    elif isinstance(question, Text) and isinstance(answer, str):
        yield Alteration("shorten", f"{name} to {len(answer):,} characters")


def _cleanup_change(question: Question, answer: Any) -> Alteration:
    if answer is None:
        return Alteration("clear", _in_sentence(question.label))
    return Alteration("remove", f"what does not fit from {_in_sentence(question.label)}", 2)


def _unreadable_changes(question: Choice, now: Question | None, saved: Any) -> Iterator[Alteration]:
    if isinstance(question, Pick):
        if saved and question.answer is None:
            yield Alteration("remove", quoted(saved))
    elif isinstance(saved, type(question.answer)):
        names = {option.id: option.name for option in question.options}
        kept = option_counts(now) if now else {}
        if isinstance(saved, dict) and saved:
            absent = (name for name in question.answer if type(saved.get(name)) not in (int, float))
            yield from (Alteration("set", f"{names[name]} to {question.answer[name]}") for name in absent)
        # A list that kept its length was read in full, though perhaps in another spelling.
        if len(saved) != len(question.answer) or isinstance(saved, dict):
            # The items may be any JSON, so they are counted by their quoted form.
            counts = Counter((quoted(item), item if isinstance(item, str) else None) for item in saved)
            for (text, key), times in counts.items():
                if key not in names and not (isinstance(saved, dict) and saved.get(key) == 0):
                    yield Alteration("remove", text)
                elif times > 1 and isinstance(question, Picks) and not question.repeats and key in kept:
                    yield Alteration("take", f"{names[key]} only once", about=(question.key, key))


def _options(question: Choice, now: Question | None) -> dict[str, Option]:
    later = now.options if isinstance(now, Choice) else []
    return {option.id: option for option in (*later, *question.options)}


def _rank_changes(question: Ranks, now: Question | None) -> Iterator[Alteration]:
    new = now.ranks if isinstance(now, Ranks) else {}
    old = question.ranks
    moved = []
    for name, option in _options(question, now).items():
        rank = new.get(name, option.floor)
        if step := rank - old.get(name, option.floor):
            moved.append((step, rank, option))
    moved.sort(key=lambda move: move[0])
    if len(moved) == 2 and moved[0][0] == -moved[1][0] and question.exact:
        (_, _, giver), (step, _, taker) = moved
        yield Alteration("move", f"{step} from {giver.name} to {taker.name}", step, (question.key, giver.id, taker.id))
        return
    for step, rank, option in moved:
        about = (question.key, option.id, "up" if step > 0 else "down")
        if step > 0:
            yield Alteration("raise", f"{option.name} to {rank}", step / 4, about)
        elif rank and question.is_shop:
            yield Alteration("keep only", f"{rank} × {option.name}", -step, about)
        elif rank or option.entry is None:
            yield Alteration("lower", f"{option.name} to {rank}", -step, about)
        else:
            yield Alteration("drop", option.name, 0.5 - step, about)


def _pick_changes(question: Choice, now: Question | None) -> Iterator[Alteration]:
    old = Counter(option_counts(question))
    new = Counter(option_counts(now) if now else {})
    options = _options(question, now)
    if (old - new).total() == (new - old).total() == 1:
        [gone] = old - new
        [come] = new - old
        yield Alteration("swap", f"{options[gone].name} for {options[come].name}")
        return
    for name, times in (old - new).items():
        option = options.get(name)
        what = option.name if option else quoted(name)
        if new[name]:
            what = f"one {what}" if times == 1 else f"{figure(times)} times {what}"
        # A bare "Drop Agility" would read as if the attribute went, and not its raise.
        plain = option and option.entry and option.entry.name == option.name
        what = what if plain else f"{what} from your {_in_sentence(question.label)}"
        yield Alteration("drop", what, 1.5 * times, (question.key, name))
    for name in new - old:
        yield Alteration("take", options[name].name, 0.25)


def _in_sentence(label: str) -> str:
    """Return a label as it reads inside a sentence. One with further capitals is a name, and keeps them."""
    return label.lower() if label[1:].islower() else label
