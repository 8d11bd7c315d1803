"""Takes the next part of a plan, or as much of it as the bank pays for."""

from typing import Any, NamedTuple

from rulesets.core import career
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.game import games
from rulesets.core.milestones import list_milestones
from rulesets.core.planning.projection import add_funded_advance, describe_choices, project, realign_picks, resolve_part
from rulesets.core.questions import Ranks, Step
from rulesets.core.words import Amount

TRIES = 4
"""How many ever smaller shares of a part are judged before it is left until it can be taken whole."""


class NextPart(NamedTuple):
    choices: str
    taken: CharacterData | None = None
    """The character once it has taken these choices, if it can."""
    advance: int = 0
    """The index of the advance that they go into."""
    obstacle: str = ""
    """Why it cannot."""
    is_broken: bool = False
    """The obstacle is a rule, which no award will move."""


def find_next_part(evaluation: Evaluation) -> NextPart | None:
    """Return what the plan offers now, or None if it has nothing to say."""
    if not evaluation.character.plan or evaluation.game.advance is None:
        return None
    if evaluation.game.levelled:
        return _find_level_choices(evaluation)
    character = realign_picks(evaluation.character)
    for index, advance in enumerate(evaluation.character.advances):
        if character.advances[index] != advance:
            return _take_picks(character, index)
    return _find_purchases(character)


def _take_picks(character: CharacterData, index: int) -> NextPart:
    """Offer the picks that the plan has put into an advance whose milestone came early."""
    after = evaluate(character)
    step = career.list_steps(after)[index]
    choices = describe_choices(after, step, with_raises=False)
    if fault := _find_fault(step):
        return NextPart(choices, obstacle=fault, is_broken=True)
    return NextPart(choices, character.with_plan([part for part in character.plan if part]), index)


def _find_level_choices(evaluation: Evaluation) -> NextPart | None:
    character = evaluation.character
    for problem in evaluation.open_choices:
        index = evaluation.steps[problem.step].advance or 0
        if index < len(character.plan) and problem.key.split(".")[2] in character.plan[index]:
            advances = list(character.advances)
            advances[index] = career.chosen_part(evaluation.game, character.plan[index]) | advances[index]
            after = evaluate(character.with_advances(advances))
            step = after.steps[problem.step]
            if fault := _find_fault(step):
                return NextPart(describe_choices(after, step), obstacle=fault, is_broken=True)
            return NextPart(describe_choices(after, step), after.character, index)
    return None


def _find_purchases(character: CharacterData) -> NextPart | None:
    game = games()[character.game]
    for place, part in enumerate(character.plan):
        if not (advance := resolve_part(character, part)):
            continue
        funded = add_funded_advance(character, advance)
        step = career.list_steps(funded)[-1]
        choices = describe_choices(funded, step)
        if fault := _find_fault(step):
            return NextPart(choices, obstacle=fault, is_broken=True)
        if not choices:
            continue
        lacking = career.granted_part(game, funded.character.advances[-1])
        if not lacking:
            return _take(character.with_plan(character.plan[place + 1 :]), advance)
        share = _take_share(character.with_plan(character.plan[place:]), funded)
        return share or NextPart(choices, obstacle=f"It needs {career.describe_awards(game, lacking)} more.")
    return None


def _take(character: CharacterData, choices: dict[str, Any]) -> NextPart:
    """Put choices into the latest award if nothing was spent there, or else into an advance of their own."""
    index = career.find_unspent_advance(character)
    advances = list(career.ensure_advance(character, index).advances)
    advances[index] = advances[index] | choices
    after = evaluate(character.with_advances(advances))
    step = career.list_steps(after)[index]
    if fault := _find_fault(step):
        return NextPart(describe_choices(after, step), obstacle=fault, is_broken=True)
    asked = {question.key.split(".")[2] for question in step.questions}
    advances[index] = {name: answer for name, answer in advances[index].items() if name in asked}
    return NextPart(describe_choices(after, step), character.with_advances(advances), index)


def _take_share(character: CharacterData, funded: Evaluation) -> NextPart | None:
    """Take the raises of the plan's first part that the bank covers, if the plan then still ends on the same sheet.

    `funded` ends with that whole part.
    """
    step = career.list_steps(funded)[-1]
    # A share that reaches a milestone takes the picks that the part has for it. Otherwise they are not asked for.
    picks = {career.get_name(each): each.answer for each in list_milestones(step.questions) if each.answer}
    for key, budget in career.find_award_budgets(funded.game, step).items():
        bank = budget.total - funded.character.advances[-1].get(key, 0)
        for question in step.questions:
            if isinstance(question, Ranks) and question.budget is budget and (raises := _list_covered(question, bank)):
                goal = evaluate(project(character)).values.totals
                for count in range(len(raises), 0, -1)[:TRIES]:
                    share = _take(character, {career.get_name(question): raises[:count]} | picks)
                    if share.taken:
                        made = picks.keys() & share.taken.advances[share.advance].keys()
                        rest = {name: answer for name, answer in character.plan[0].items() if name not in made}
                        taken = share.taken.with_plan([rest, *character.plan[1:]])
                        if evaluate(project(taken)).values.totals == goal:
                            return share._replace(taken=taken)
    return None


def _list_covered(question: Ranks, bank: Amount) -> list[str]:
    """Return those of a question's raises that the bank pays for, in their order."""
    ranks = question.floors
    covered = []
    for key in question.answer if question.listed else ():
        if (price := question.price(key, ranks[key])) <= bank:
            bank -= price
            ranks[key] += 1
            covered.append(key)
    return covered


def _find_fault(step: Step) -> str:
    return next((problem.message for problem in step.problems if problem.is_fault), "")
