"""Turns a plan into the advances that it stands for, and an edit of those back into the plan."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from rulesets.core import career, limits
from rulesets.core.character import CharacterData
from rulesets.core.differences import format_answer
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.game import games
from rulesets.core.milestones import list_milestones
from rulesets.core.problems import Problem
from rulesets.core.questions import Number, Picks, Question, Ranks, Step
from rulesets.core.values import strip_family
from rulesets.core.words import counted, join_words

Part = Mapping[str, Any]


def find_advance_index(character: CharacterData, part_index: int) -> int:
    """Return the index of the advance that a part of the plan becomes."""
    return part_index if games()[character.game].levelled else len(character.advances) + part_index


def project(character: CharacterData, count: int | None = None) -> CharacterData:
    """Return the character after the first `count` parts of its plan, or all, with just the awards that they need.

    A count past the plan's end adds empty advances.
    """
    return _append_parts(realign_picks(character), len(character.plan) if count is None else count)


def realign_picks(character: CharacterData) -> CharacterData:
    """Return the character with the plan's picks for a milestone moved to where that milestone now falls.

    Awards and purchases by hand bring a milestone forward, even into an advance that the character already has.
    """
    has_picks = any(isinstance(answer, list) for part in character.plan for answer in part.values())
    if games()[character.game].levelled or not has_picks:
        return character
    evaluation = evaluate(_append_parts(character, len(character.plan)))
    first = len(character.advances)
    lines = [dict(each) for each in (*character.advances, *character.plan)]
    for index, step in enumerate(career.list_steps(evaluation)):
        for question in list_milestones(step.questions):
            name = career.get_name(question)
            for source in range(first, len(lines)):
                asked = evaluation.questions.get(f"advances.{source}.{name}")
                picks = lines[source].get(name)
                held = lines[index].get(name) or []
                if not (isinstance(picks, list) and isinstance(held, list)):
                    continue
                surplus = len(picks) - (asked.least if isinstance(asked, Picks) else 0)
                if (count := min(surplus, question.least - len(held))) > 0:
                    lines[index][name] = held + picks[:count]
                    lines[source][name] = picks[count:]
                    gifted = evaluate(evaluation.character.with_answers({question.key: lines[index][name]}))
                    _shift_ranks(lines, first, range(index + 1, source + 1), evaluation, gifted)
                    _shift_ranks(lines, first, range(source + 1, index + 1), gifted, evaluation)
    plan = [{name: answer for name, answer in part.items() if answer} for part in lines[first:]]
    return character.with_advances(lines[:first]).with_plan(plan)


def _shift_ranks(lines: list[dict[str, Any]], first: int, passed: range, old: Evaluation, new: Evaluation) -> None:
    """Move the ranks of the parts that a pick has passed by what it gives, so that they buy as many raises as before.

    `lines` holds the advances, and from `first` on the plan's parts.
    """

    def measure(key: str) -> int:
        value = key if key in new.values.totals else strip_family(key)
        return int(new.values.totals.get(value, 0) - old.values.totals.get(value, 0))

    for part in (lines[index] for index in passed if index >= first):
        for name, ranks in part.items():
            if _is_ranks(ranks):
                part[name] = {key: rank + measure(key) for key, rank in ranks.items()}


def _append_parts(character: CharacterData, count: int) -> CharacterData:
    parts = [*character.plan, *[{}] * count][:count]
    if games()[character.game].levelled:
        pairs = zip_longest(parts, character.advances)
        return character.with_advances([(part or {}) | (advance or {}) for part, advance in pairs])
    for part in parts:
        if part:
            character = add_funded_advance(character, resolve_part(character, part)).character
        else:
            character = career.append_advance(character)
    return character


def resolve_part(character: CharacterData, part: Part) -> dict[str, Any]:
    """Return the advance that buys what a part asks for and the character does not have yet."""
    game = games()[character.game]
    advance = career.chosen_part(game, part)
    targets = {name: answer for name, answer in advance.items() if _is_ranks(answer)}
    # One raise of each is enough to learn the rank that it starts from.
    probe = evaluate(career.append_advance(character, advance | {name: list(ranks) for name, ranks in targets.items()}))
    for question in career.list_steps(probe)[-1].questions:
        name = career.get_name(question)
        if isinstance(question, Ranks) and question.listed and name in targets:
            floors = question.floors
            raises = {key: max(0, rank - floors[key]) if key in floors else 1 for key, rank in targets[name].items()}
            if sum(raises.values()) <= limits.PLANNED_RAISES:
                advance[name] = [key for key, times in raises.items() for _ in range(times)]
        elif isinstance(question, Picks) and not question.repeats and isinstance(advance.get(name), list):
            held = list_held(probe, question)
            advance[name] = [pick for pick in advance[name] if pick not in held]
    return career.chosen_part(game, advance)


def _is_ranks(answer: Any) -> bool:
    return isinstance(answer, dict) and all(type(rank) is int for rank in answer.values())


def list_held(evaluation: Evaluation, question: Picks) -> list[str]:
    """Return what was picked where the same question was asked before."""
    name = career.get_name(question)
    others = (each for each in evaluation.questions.values() if isinstance(each, Picks) and each is not question)
    return [pick for each in others if career.get_name(each) == name for pick in each.answer]


def add_funded_advance(character: CharacterData, advance: Part) -> Evaluation:
    """Evaluate the character with one more advance, which is awarded whatever the bank lacks for it."""
    evaluation = evaluate(career.append_advance(character, advance))
    # One award may bring more of another, as a tier does, so each is judged after the one before.
    for key in evaluation.game.awards:
        budget = career.find_award_budgets(evaluation.game, career.list_steps(evaluation)[-1]).get(key)
        if budget and budget.left < 0 < budget.spent:
            advance = {key: int(-budget.left), **advance}
            evaluation = evaluate(career.append_advance(character, advance))
    return evaluation


def sketch_advance(evaluation: Evaluation, index: int) -> dict[str, Any]:
    """Return an advance's choices as a part of a plan."""
    part = career.chosen_part(evaluation.game, evaluation.character.advances[index])
    for name, answer in part.items():
        question = evaluation.questions.get(f"advances.{index}.{name}")
        if isinstance(question, Ranks) and question.listed and isinstance(answer, list):
            part[name] = {option.id: option.rank for option in question.options if option.rank > option.floor}
    return {name: answer for name, answer in part.items() if answer}


def replace_part(character: CharacterData, index: int, part: Part) -> CharacterData:
    """Return the character with another part in its plan. Empty parts at the end are left off."""
    plan = [*character.plan, *({} for _ in range(index + 1 - len(character.plan)))]
    plan[index] = dict(part)
    while plan and not plan[-1]:
        plan.pop()
    return character.with_plan(plan)


def revise_part(character: CharacterData, index: int, changed: Part) -> CharacterData:
    """Return the character with some answers of a part changed. They are given as `project` shows that part."""
    aligned = realign_picks(character)
    has_waiting_picks = aligned.advances != character.advances
    base = character if has_waiting_picks else aligned
    part = dict(base.plan[index]) if index < len(base.plan) else {}
    part = {name: answer for name, answer in (part | dict(changed)).items() if answer}
    if has_waiting_picks and part:
        # The ranks that are shown count picks which have yet to be taken, and the saved ones must not.
        shown = realign_picks(replace_part(base, index, part)).plan[index]
        for name in part.keys() & changed.keys():
            if _is_ranks(part[name]):
                part[name] = {key: rank - (shown[name][key] - rank) for key, rank in part[name].items()}
    return replace_part(base, index, part)


def remove_part(character: CharacterData, index: int) -> CharacterData:
    """Return the character without a part of its plan. A level stays where it is, without its choices."""
    if games()[character.game].levelled:
        return replace_part(character, index, {})
    return character.with_plan(character.plan[:index] + character.plan[index + 1 :])


def describe_choices(evaluation: Evaluation, step: Step, *, with_raises: bool = True) -> str:
    """Say what is chosen in an advance, such as "Medicine 1, Piloting 2; Traits: Magi Adept"."""
    chosen = (each for each in step.questions if each.answer and career.get_name(each) not in evaluation.game.awards)
    return "; ".join(_describe_choice(each) for each in chosen if with_raises or not isinstance(each, Ranks))


def _describe_choice(question: Question) -> str:
    answer = format_answer(question)
    return answer if isinstance(question, Ranks) else f"{question.label}: {answer}"


def describe_cost(step: Step) -> str:
    return join_words(counted(each.spent, each.unit) for each in step.budgets if each.spent and not each.exact)


class PlannedPart(NamedTuple):
    """One part of a plan, as it would turn out."""

    place: int
    """Its index in the plan."""
    title: str
    choices: str
    cost: str
    """What it spends, such as "24 XP"."""
    shortfall: str
    """What must still be awarded before it and all before it can be taken."""
    errors: list[Problem]

    @property
    def fault(self) -> str:
        """Why the rules no longer allow it, or "" if at most a choice is missing."""
        return next((problem.message for problem in self.errors if problem.is_fault), "")


def list_parts(character: CharacterData, count: int | None = None) -> list[PlannedPart]:
    """Return the parts of the plan that lie ahead, up to `count` as in `project`."""
    evaluation = evaluate(project(character, count))
    game = evaluation.game
    awards = dict.fromkeys(game.awards, 0)
    parts = []
    for index, step in list(enumerate(career.list_steps(evaluation)))[len(character.advances) :]:
        place = index - find_advance_index(character, 0)
        for question in step.questions:
            if isinstance(question, Number) and career.get_name(question) in awards:
                awards[career.get_name(question)] += question.answer or 0
        cost = describe_cost(step)
        errors = [problem for problem in step.problems if problem.severity == "error"]
        title = step.title if game.levelled else f"Part {place + 1}"
        choices = describe_choices(evaluation, step)
        parts.append(PlannedPart(place, title, choices, cost, career.describe_awards(game, awards), errors))
    return parts
