"""Psi Morphs' warnings. The chapter has no dice, so the game has no odds."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation
from rulesets.core.questions import Choice
from rulesets.core.repairs import Pitfall, Repair, list_open_options, open_question, with_counts
from rulesets.core.words import counted, quoted
from rulesets.psi_morphs.data import GROUPS, MAIN_GROUPS, MISC_GROUPS
from rulesets.psi_morphs.options import PSI_GROUPS, is_focus
from rulesets.psi_morphs.rules import Morph

UNARMED = "Unarmed"


def find_pitfalls(evaluation: Evaluation, morph: Morph) -> Iterator[Pitfall]:
    yield from check_order(evaluation, morph)
    yield from check_focuses(evaluation, morph)
    yield from check_psi(evaluation, morph)
    yield from check_equipment(evaluation)


def is_complete(evaluation: Evaluation) -> bool:
    """Tell whether every science is chosen. Until then, a missing one may simply be the next pick."""
    return not any(problem.key == "sciences" and problem.todo for problem in evaluation.errors)


def check_order(evaluation: Evaluation, morph: Morph) -> Iterator[Pitfall]:
    """The book's example takes a science's I before its II. Where a ruling requires that, it is an error instead."""
    held = {science.id for science in morph.sciences}
    for science in morph.sciences if evaluation.rulings["science_order"] == "notice" else ():
        earlier = evaluation.library["science"].get(science.follows)
        if earlier and earlier.id not in held:
            yield Pitfall(
                "sciences",
                f"skipped:{science.id}",
                f"You have {science.name} without {earlier.name}.",
                "No rule forbids it, but the book's example learns them in order, and your GM may expect the same.",
                partial(propose_earlier, evaluation, science, earlier),
                early=not is_complete(evaluation),
            )


def propose_earlier(evaluation: Evaluation, science: Entry, earlier: Entry) -> Iterator[Repair]:
    question = evaluation.questions["sciences"]
    if not is_complete(evaluation):
        yield Repair(f"Take {earlier.name} too", with_counts(question, {earlier.id: 1}))
    yield Repair(f"Swap {science.name} for {earlier.name}", with_counts(question, {science.id: 0, earlier.id: 1}))


def check_focuses(evaluation: Evaluation, morph: Morph) -> Iterator[Pitfall]:
    """A Focus helps only the forces of its group that carry its keyterm."""
    for focus in filter(is_focus, morph.sciences):
        question = evaluation.questions[f"keyterms.{focus.id}"]
        carried = Counter(term for force in morph.sciences if force.group == focus.group for term in force.carries)
        if question.answer and question.answer.casefold() not in map(str.casefold, carried):
            yield Pitfall(
                "sciences",
                f"idle:{focus.id}",
                f"{focus.name} applies to none of your forces.",
                f"It helps only {GROUPS[focus.group]} forces that carry its keyterm, {quoted(question.answer)}.",
                partial(propose_keyterms, evaluation, focus, carried),
                early=not is_complete(evaluation),
            )


def propose_keyterms(evaluation: Evaluation, focus: Entry, carried: Counter[str]) -> Iterator[Repair]:
    """Yield the keyterms that most forces carry, and then a force in the place of the Focus."""
    for term, forces in carried.most_common(2):
        label = f"Change the keyterm to {quoted(term)} ({counted(forces, 'force|forces')})"
        yield Repair(label, {f"keyterms.{focus.id}": term})
    yield from propose_swap(open_question(evaluation, "sciences"), focus, focus.group)


def check_psi(evaluation: Evaluation, morph: Morph) -> Iterator[Pitfall]:
    """Everybody has Force Points, but only a science of the two Psi groups can spend them."""
    if not is_complete(evaluation) or any(science.group in PSI_GROUPS for science in morph.sciences):
        return
    totals = evaluation.values.totals
    yield Pitfall(
        "sciences",
        "no-force",
        "You have no psionic science.",
        f"Your {totals['pa_fp'] + totals['pe_fp']} Force Points have nothing to power. A bonus science may be from Psi "
        "Atom or Psi Energy, even with no ranks there.",
        lambda: propose_forces(evaluation, morph),
    )


def propose_forces(evaluation: Evaluation, morph: Morph) -> Iterator[Repair]:
    """Yield swaps of the latest bonus science for a plain science of each Psi group."""
    totals = evaluation.values.totals
    question = open_question(evaluation, "sciences")
    taken = Counter(science.group for science in morph.sciences)
    has_slots = {*MAIN_GROUPS, *(MISC_GROUPS if evaluation.rulings["misc_sciences"] else ())}
    followed = {science.follows for science in morph.sciences}
    bonus = [
        science
        for science in morph.sciences
        if science.id not in followed
        and (science.group not in has_slots or taken[science.group] > totals[science.group])
    ]
    for group in PSI_GROUPS if bonus else ():
        yield from propose_swap(question, bonus[-1], group)


def propose_swap(question: Choice, science: Entry, group: str) -> Iterator[Repair]:
    """Yield a swap of one science for the first of a group that stands by itself, if there is one."""
    forces = (option.entry for option in list_open_options(question) if option.entry)
    plain = (each for each in forces if each.group == group and not (each.follows or each.keyterm or each.bonuses))
    if force := next(plain, None):
        yield Repair(f"Swap {science.name} for {force.name}", with_counts(question, {science.id: 0, force.id: 1}))


def check_equipment(evaluation: Evaluation) -> Iterator[Pitfall]:
    """The book asks for a description of the character's weapons and basic equipment."""
    if not (evaluation.questions["equipment"].answer or evaluation.holdings):
        yield Pitfall(
            "equipment",
            "no-weapon",
            "You have written down no weapon or equipment.",
            "There is no shop and no price: you describe what you carry, and the book asks you to.",
            lambda: [Repair(f"Write “{UNARMED}”", {"equipment": UNARMED})],
            early=True,
        )
