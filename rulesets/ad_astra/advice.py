"""Ad Astra's odds, and its warnings. A check is d20 + a stat + a skill, against a Difficulty Class."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from rulesets.ad_astra.data import (
    FATAL_SCORE,
    HEROISM_BONUS,
    NUMERIC_POINTS,
    SKILL_BONUS,
    SKILLS,
    STATS,
    SURVIVAL_DC,
    USUAL_DC,
)
from rulesets.ad_astra.rules import Spacer
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.odds import (
    Odds,
    OddsPanel,
    compare_throw,
    draw_chart,
    format_chance,
    format_mean,
    keep_highest,
    sum_dice,
)
from rulesets.core.questions import Place
from rulesets.core.repairs import (
    Pitfall,
    Repair,
    list_open_options,
    open_question,
    pay_for,
    was_ever_armed,
    with_counts,
)
from rulesets.core.words import figure, signed

POOR_THROW = Fraction(1, 5)
"""A throw is well below the average if at most this share of all throws is as low."""
FATES = {"str": "you die", "dex": "you cannot move", "mnd": "you are out of play for good"}
KEY_STATS = {
    "psionic-abilities": ("mnd", "Your powers"),
    "psionic-weapons": ("str", "Your psionic weapon's attacks"),
    "sneak-attack": ("dex", "Your checks to sneak up on a target"),
}
"""The class abilities that depend on one stat, with what is rolled with it."""


# Odds


def show_odds(odds: Odds, spacer: Spacer) -> None:
    step = odds.step
    if step.key == "stats":
        show_stat_throw(odds)
    elif step.key == "equipment":
        show_credit_throw(odds)
    if not is_placed(odds.evaluation):
        return
    if step.key == "class":
        show_class_odds(odds)
    # The numbers are today's, so a level that later ones have built on shows none.
    is_latest_level = step.advance == len(odds.evaluation.character.advances) - 1
    if is_latest_level:
        show_raise_odds(odds, f"advances.{step.advance}.raise")
    if is_latest_level or step.key in ("stats", "race", "class"):
        show_checks(odds)


def is_placed(evaluation: Evaluation) -> bool:
    placing = evaluation.questions.get("stats")
    return placing is not None and len(placing.answer) == len(STATS)


def pass_check(bonus: int, dc: int = USUAL_DC) -> Fraction:
    return sum_dice(1, 20).at_least(dc - bonus)


def show_stat_throw(odds: Odds) -> None:
    """Compare the sum of the three scores with that of every throw, which is the book's ground for a reroll."""
    throws = keep_highest(4, 8, 3).plus(-12)
    placing = odds.evaluation.questions.get("stats")
    total = sum(placing.scores) if isinstance(placing, Place) else None
    if total is not None:
        line = f"Your scores add up to {signed(total)}. {compare_throw(throws, total)}"
        if throws.below(total + 1) <= POOR_THROW:
            line += " For a throw this poor, the book says that your GM may allow a reroll."
        odds.lines["dice.stats", ""] = line
    title = "What to expect" if total is None else "How your throw compares"
    text = f"The three scores add up to between -9 and +12, and to +{format_mean(throws.mean)} on average."
    odds.panels.append(OddsPanel(title=title, text=text, chart=draw_chart(throws, total)))


def show_credit_throw(odds: Odds) -> None:
    faces = odds.evaluation.questions["dice.credits"].answer
    if len(faces) == 3:
        odds.lines["dice.credits", ""] = compare_throw(sum_dice(3, 4), sum(faces))


def show_checks(odds: Odds) -> None:
    rows = [
        [name, *(format_chance(pass_check(odds.total(stat) + odds.total(skill))) for stat in STATS)]
        for skill, name in SKILLS.items()
        if skill in odds.evaluation.values
    ]
    survival = odds.total("str") + odds.total("level")
    panel = OddsPanel(
        title=f"Your chance to pass a check of {USUAL_DC}",
        text=f"You roll d20 + a stat + a skill, and your GM names the pair. {USUAL_DC} is the book's target for first "
        "aid. Each +1 adds 5 percentage points.",
        columns=("Skill", *(f"{stat.upper()} {signed(odds.total(stat))}" for stat in STATS)),
        rows=rows,
        note=f"At 0 hit points you survive each round {format_chance(pass_check(survival, SURVIVAL_DC))} of the time, "
        f"or {format_chance(pass_check(survival + HEROISM_BONUS, SURVIVAL_DC))} if you spend a Heroism point.",
    )
    odds.panels.append(panel)


def show_class_odds(odds: Odds) -> None:
    """Show what a Skill Bonus adds to a check with the best stat, and what an affinity's reroll is worth."""
    stat = max(STATS, key=odds.total)
    for option in odds.options("class_abilities"):
        family, _, name = option.id.partition(":")
        if family == "skill" and name in odds.evaluation.values:
            without = odds.total(stat) + odds.total(name) - SKILL_BONUS * option.chosen
            chances = (pass_check(without), pass_check(without + SKILL_BONUS))
            check = f"{stat.upper()} + {SKILLS[name]}"
        elif family == "affinity" and option.chosen:
            miss = 1 - pass_check(odds.total(stat) + odds.total("level"))
            rerolls = odds.total(f"rerolls:{name}")
            chances = (1 - miss**rerolls, 1 - miss ** (rerolls + 1))
            check = f"{stat.upper()} + a skill with no bonus"
        else:
            continue
        before, after = map(format_chance, chances)
        odds.lines["class_abilities", option.id] = f"{check} passes {USUAL_DC}: {before} without it, {after} with it."


def show_raise_odds(odds: Odds, key: str) -> None:
    skill = max(SKILLS, key=odds.total)
    for option in odds.options(key):
        without = odds.total(option.id) + odds.total(skill) - option.chosen
        odds.lines[key, option.id] = (
            f"With {SKILLS[skill]} it passes {USUAL_DC}: {format_chance(pass_check(without))} without the raise, "
            f"{format_chance(pass_check(without + 1))} with it."
        )


# Warnings


def find_pitfalls(evaluation: Evaluation, spacer: Spacer) -> Iterator[Pitfall]:
    yield from check_drawback(evaluation)
    yield from check_psionic_weapons(evaluation, spacer)
    if is_placed(evaluation):
        yield from check_key_stats(evaluation, spacer)
    yield from check_weapon(evaluation, spacer)


def check_drawback(evaluation: Evaluation) -> Iterator[Pitfall]:
    """A drawback can undo the very point that it pays for, or bring a stat to the brink."""
    drawback = evaluation.questions["race_drawback"].answer
    points = evaluation.questions["race_traits"].answer
    if drawback not in NUMERIC_POINTS:
        return
    stat = drawback.removeprefix("stat:")
    score = evaluation.values.totals.get(stat, 0)

    def propose() -> Iterator[Repair]:
        question = open_question(evaluation, "race_traits")
        if len(points) < 3:
            yield Repair("Remove the drawback", {"race_drawback": None})
        for option in reversed(question.options):
            if option.chosen and (option.id == drawback or drawback not in points):
                answers = with_counts(question, {option.id: points.count(option.id) - 1})
                yield Repair(f"Remove the drawback and {option.name}", {**answers, "race_drawback": None})

    if drawback in points:
        why = "The two add up to nothing, so you have the same race as with no drawback."
        yield Pitfall("race_drawback", "cancelled", "Your drawback cancels one of your race points.", why, propose)
    elif stat in STATS and score <= FATAL_SCORE + 1:
        why = f"If it ever falls to {FATAL_SCORE}, {FATES[stat]}."
        yield Pitfall("race_drawback", "frail", f"Your drawback leaves {STATS[stat]} at {score}.", why, propose)


def check_psionic_weapons(evaluation: Evaluation, spacer: Spacer) -> Iterator[Pitfall]:
    """The author calls Psionic Weapons without Psionic Abilities possible, but very odd."""
    abilities = spacer.class_abilities
    if "psionic-weapons" not in abilities or "psionic-abilities" in abilities:
        return
    why = "You get the blade but no powers, which the book calls very odd in its setting."
    if "combat-bonus" in abilities:
        why += " Your Combat Bonus adds nothing to the blade either, since it has its own."

    def propose() -> Iterator[Repair]:
        question = evaluation.questions["class_abilities"]
        yield Repair(
            "Be a Knight: take both psionic abilities", {question.key: ["psionic-weapons", "psionic-abilities"]}
        )
        if "combat-bonus" not in abilities:
            answers = with_counts(question, {"psionic-weapons": 0, "combat-bonus": 1})
            yield Repair("Swap Psionic Weapons for Combat Bonus", answers)

    yield Pitfall("class_abilities", "no-powers", "You have Psionic Weapons without Psionic Abilities.", why, propose)


def check_key_stats(evaluation: Evaluation, spacer: Spacer) -> Iterator[Pitfall]:
    """The author advises putting the best score where the concept needs it."""
    placed = evaluation.questions["stats"].answer
    needed = dict(KEY_STATS[ability] for ability in spacer.class_abilities if ability in KEY_STATS)
    stat = min(needed, key=placed.get, default="")
    spare = max((each for each in STATS if each not in needed), key=placed.get, default="")
    if not (stat and spare) or evaluation.values.totals[stat] > 0 or placed[spare] - placed[stat] < 2:
        return
    swapped = {**placed, stat: placed[spare], spare: placed[stat]}
    yield Pitfall(
        "stats",
        f"weak:{stat}",
        f"Your class depends on {STATS[stat]}, where you placed only {signed(placed[stat])}.",
        f"{needed[stat]} are rolled with it, and you have a {signed(placed[spare])} on {STATS[spare]}.",
        lambda: [Repair(f"Swap the scores of {STATS[stat]} and {STATS[spare]}", {"stats": swapped})],
        steps=("class",),
    )


def check_weapon(evaluation: Evaluation, spacer: Spacer) -> Iterator[Pitfall]:
    if "psionic-weapons" in spacer.class_abilities or was_ever_armed(evaluation):
        return
    why = "You would go into your first fight bare-handed."
    yield Pitfall("gear", "no-weapon", "You have no weapon.", why, lambda: propose_weapons(evaluation), early=True)


def propose_weapons(evaluation: Evaluation) -> Iterator[Repair]:
    """Yield a plain weapon of each sort, the one with the better attack first, and then whatever is cheapest."""
    totals = evaluation.values.totals
    rolls = () if "credits_start" in totals else ("dice.credits",)
    # The shop is closed until the credits are rolled, so it is read with the lowest throw.
    funded = evaluate(evaluation.character.with_answers({key: [1, 1, 1] for key in rolls}))
    question = open_question(funded, "gear")
    usual = ["sword", "pistol"] if totals["melee"] > totals["ranged"] else ["pistol", "sword"]
    weapons = [option for option in list_open_options(question) if option.entry and option.entry.is_weapon]
    weapons.sort(key=lambda each: (bool(question.refusal(each)), [*usual, each.id].index(each.id), each.cost or 0))
    for option in weapons[:2]:
        label = (
            f"{'Roll your credits and buy' if rolls else 'Buy'} the {option.name} ({figure(option.cost or 0)} credits)"
        )
        for fix in islice(pay_for(funded, label, with_counts(question, {option.id: 1}), "gear"), 2):
            yield replace(fix, rolls=rolls)
