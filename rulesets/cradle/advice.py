"""The Cradle's odds, and its warnings. The chapter gives the dice of creation, but not those of an Action Roll."""

from collections.abc import Iterator
from itertools import islice

from rulesets.core.evaluation import Evaluation
from rulesets.core.odds import (
    Distribution,
    Odds,
    OddsPanel,
    compare_throw,
    draw_chart,
    format_chance,
    format_mean,
    sum_dice,
)
from rulesets.core.questions import Option
from rulesets.core.repairs import (
    Pitfall,
    Repair,
    list_open_options,
    open_question,
    pay_for,
    was_ever_armed,
    with_counts,
)
from rulesets.core.words import counted, figure, join_words
from rulesets.cradle import data
from rulesets.cradle.data import ADULT_AGE, BASE_GOLD, DEBT_AGE, PSIONIC_INT
from rulesets.cradle.rules import Pirate, money_years

POTENTIAL = sum_dice(1, 20).at_least(data.PSIONIC_ROLL)
MOST_MONEY_DICE = 200
"""An age with more dice than this gets no odds. The oldest age of the default ruling has 193."""
TALENT_XP = data.DIFFICULT_COSTS[0]
MAINTENANCE_SKILLS = ("medicine", "engineering")
FEW_OZ = 5
"""Enough gold for a weapon and a few tools."""


# Odds


def show_odds(odds: Odds, pirate: Pirate) -> None:
    step = odds.step.key
    if step == "attributes":
        show_attribute_throws(odds, pirate)
    elif step == "age":
        show_money_odds(odds, pirate)
    elif step == "psionics":
        show_psionic_odds(odds)
    elif step in ("gravity", "raises"):
        show_ways_to_the_check(odds, step)


def show_attribute_throws(odds: Odds, pirate: Pirate) -> None:
    throws = {key: odds.evaluation.questions[f"dice.{key}"].answer for key in pirate.attributes}
    scores = {key: sum(faces) for key, faces in throws.items() if len(faces) == 3}
    for key, score in scores.items():
        odds.lines[f"dice.{key}", ""] = compare_throw(sum_dice(3, 6), score)
    if len(scores) < len(throws):
        text = (
            f"Each throw is from 3 to 18, and {format_mean(sum_dice(3, 6).mean)} on average. Psionics needs Intellect "
            f"{PSIONIC_INT}, which {format_chance(sum_dice(3, 6).at_least(PSIONIC_INT))} of throws give outright."
        )
        odds.panels.append(OddsPanel(title="What to expect", text=text, chart=draw_chart(sum_dice(3, 6))))
        return
    total = sum(scores.values())
    together = sum_dice(3 * len(scores), 6)
    text = f"They add up to {total}. {compare_throw(together, total)} The average is {format_mean(together.mean)}."
    odds.panels.append(OddsPanel(title="How your throws compare", text=text, chart=draw_chart(together, total)))


def show_ways_to_the_check(odds: Odds, key: str) -> None:
    """Mark the Gravity Ratings, or the raise, that bring Intellect up to the psionic check."""

    def gain(option: Option) -> int:
        return data.GRAVITIES[option.id].modifiers.get("int", 0) if key == "gravity" else int(option.id == "int")

    without = odds.total("int") - sum(gain(option) for option in odds.options(key) if option.chosen)
    for option in odds.options(key):
        if without < PSIONIC_INT <= without + gain(option):
            odds.lines[key, option.id] = f"Lets you try the psionic check, which {format_chance(POTENTIAL)} pass."


def roll_gold(evaluation: Evaluation, age: int) -> Distribution | None:
    """Return the distribution of the starting gold at an age, or None if it has too many dice."""
    income, debt = money_years(evaluation.rulings, age)
    if len(income) + len(debt) > MOST_MONEY_DICE:
        return None
    # Taking away a d4 is the same as adding a d4 and taking away 5.
    return sum_dice(len(income) + len(debt), 4).plus(BASE_GOLD - 5 * len(debt))


def is_gold_rolled(evaluation: Evaluation) -> bool:
    return not any(problem.key in ("dice.income", "dice.debt") for problem in evaluation.errors)


def show_money_odds(odds: Odds, pirate: Pirate) -> None:
    evaluation = odds.evaluation
    for option in odds.options("age"):
        if (gold := roll_gold(evaluation, int(option.id))) and len(gold.ways) > 1:
            odds.lines["age", option.id] = f"{format_mean(gold.mean)} oz on average"
    gold = roll_gold(evaluation, pirate.age)
    if gold is None or len(gold.ways) == 1:
        return
    yours = odds.total("gold_start") if is_gold_rolled(evaluation) else None
    text = f"The average is {format_mean(gold.mean)} oz."
    if yours is not None:
        text = f"You rolled {yours} oz. {compare_throw(gold, yours)} {text}"
    elif gold.below(0):
        text += f" Your chance to start in debt is {format_chance(gold.below(0))}."
    odds.panels.append(OddsPanel(title=f"Starting gold at {pirate.age}", text=text, chart=draw_chart(gold, yours)))


def show_psionic_odds(odds: Odds) -> None:
    questions = odds.evaluation.questions
    strength = sum_dice(3, 6)
    if "dice.psi" in questions and len(faces := questions["dice.psi"].answer) == 3:
        odds.lines["dice.psi", ""] = compare_throw(strength, sum(faces))
    elif "dice.psi" in questions or is_check_open(odds.evaluation):
        rows = [["2", "Any", "100%"]]
        for extra in sorted(set(data.EXTRA_TALENTS.values())):
            least = min(psi for psi, talents in data.EXTRA_TALENTS.items() if talents == extra)
            rows.append([str(2 + extra), f"{least}+", format_chance(strength.at_least(least))])
        text = "Psionic Strength is 3d6, and sets how many talents you can ever learn. The first two are free."
        if "dice.psi" not in questions:
            text = f"{format_chance(POTENTIAL)} of checks find potential, and trying costs nothing. {text}"
        columns = ("Talents", "Psionic Strength", "Chance, once psionic")
        odds.panels.append(OddsPanel(title="Your chance of psionics", text=text, columns=columns, rows=rows))


def is_check_open(evaluation: Evaluation) -> bool:
    """Tell whether the character may make the psionic check, and has not rolled it."""
    return "psionics" in evaluation.questions and not evaluation.character.answer("dice.psi_check")


# Warnings


def find_pitfalls(evaluation: Evaluation, pirate: Pirate) -> Iterator[Pitfall]:
    # Once play has begun, the choices of creation are history.
    if evaluation.character.advances:
        return
    yield from check_psionics(evaluation, pirate)
    yield from check_skills(evaluation, pirate)
    yield from check_gear(evaluation, pirate)


def check_psionics(evaluation: Evaluation, pirate: Pirate) -> Iterator[Pitfall]:
    """The check comes after the skills, yet talents are paid from the same XP."""
    totals = evaluation.values.totals
    is_spent = 0 <= totals["xp_left"] < TALENT_XP
    steps = ("raises", "skills") if is_spent else ()

    def keep_xp() -> Iterator[Repair]:
        return pay_for(evaluation, f"Keep {TALENT_XP} XP", {}, "skills", keep=TALENT_XP)

    if is_check_open(evaluation) and is_spent:
        yield Pitfall(
            "psionics",
            "xp-gone",
            f"You have {totals['xp_left']} XP left, and the psionic check is still to come.",
            f"If you pass it, talents beyond your two free ones cost {TALENT_XP} XP each. Roll first, and you "
            f"will know whether to keep any: {format_chance(POTENTIAL)} of checks pass.",
            lambda: [roll_check(), *keep_xp()],
            steps,
        )
    elif is_check_open(evaluation) and not evaluation.questions["psionics"].answer and totals["xp_left"] >= 0:
        why = f"Few have the Intellect for it. It costs nothing, and {format_chance(POTENTIAL)} of checks pass."
        message = "You have not tried the psionic check."
        yield Pitfall("psionics", "untried", message, why, lambda: [roll_check()], early=True)
    elif is_spent and "talents" in evaluation.questions and totals["talent_limit"] > 2:
        talents = [rank for key, rank in pirate.ranks.items() if key.startswith("talent:")]
        if talents == [1, 1]:
            more = counted(totals["talent_limit"] - 2, "more talent|more talents")
            why = f"Psionic Strength {totals['psi']} lets you learn {more}, for {TALENT_XP} XP each."
            yield Pitfall(
                "talents", "xp-gone", "You are psionic, but your XP went on other things.", why, keep_xp, steps
            )


def roll_check() -> Repair:
    return Repair("Roll the psionic check now", {"psionics": True}, rolls=("dice.psi_check",))


def check_skills(evaluation: Evaluation, pirate: Pirate) -> Iterator[Pitfall]:
    totals = evaluation.values.totals

    def propose(wanted: tuple[str, ...] = ()) -> Iterator[Repair]:
        question = open_question(evaluation, "skills")
        skills = [option for option in list_open_options(question) if not wanted or option.id in wanted]
        skills.sort(key=lambda option: (option.cost, -totals.get(option.entry.attribute if option.entry else "", 0)))
        for option in skills[:3]:
            label = f"Learn {option.name} ({option.cost} XP)"
            yield from islice(pay_for(evaluation, label, with_counts(question, {option.id: 1}), "skills"), 2)

    if pirate.neuro_core and not any(f"skill:{skill}" in pirate.ranks for skill in MAINTENANCE_SKILLS):
        why = "Your jar needs a Medicine or Engineering roll of 15 each month. Without it, all your rolls take -2."
        message = "You cannot maintain your own Neuro-Core."
        yield Pitfall("skills", "no-maintenance", message, why, lambda: propose(MAINTENANCE_SKILLS), early=True)
    elif not any(key.startswith("skill:") for key in pirate.ranks):
        why = "Skills are what your years of experience buy, and each rank adds to your rolls."
        yield Pitfall("skills", "no-skill", "You have no skills.", why, propose, early=True)


def check_gear(evaluation: Evaluation, pirate: Pirate) -> Iterator[Pitfall]:
    gear = evaluation.library["gear"]
    gold = evaluation.values.totals["gold_start"]
    if not is_gold_rolled(evaluation):
        return
    if gold <= 0:
        message = f"You start {figure(-gold)} oz in debt." if gold else "You start with no gold."
        why = f"You can buy nothing, not even a weapon. Each year from {DEBT_AGE} adds a d4 of debt."
        yield Pitfall("gear", "debt", message, why, lambda: propose_younger(evaluation, pirate.age), ("age",))
        return
    useless = "hp" if pirate.neuro_core else "vessel_hp"
    if wasted := [gear[key] for key in evaluation.starting_counts if useless in gear[key].bonuses]:
        answers = with_counts(evaluation.questions["gear"], {item.id: 0 for item in wasted})
        names = join_words(item.name for item in wasted)
        why = "A brain in a jar always has 5 Health Points." if pirate.neuro_core else "Only a Neuro-Core has a vessel."
        message = f"Your body gains nothing from {names}."
        yield Pitfall("gear", "useless", message, why, lambda: [Repair(f"Put back {names}", answers)])
    if not was_ever_armed(evaluation):
        why = "Pirates board ships for a living, and you would do it bare-handed."
        yield Pitfall("gear", "no-weapon", "You have no weapon.", why, lambda: propose_weapons(evaluation), early=True)


def propose_younger(evaluation: Evaluation, age: int) -> Iterator[Repair]:
    """Yield the oldest age at which the dice already thrown leave more than a few ounces."""
    for younger in range(age - 1, ADULT_AGE - 1, -1):
        income, debt = money_years(evaluation.rulings, younger)
        dice = evaluation.character.dice
        if BASE_GOLD + sum(dice.get("income", [])[: len(income)]) - sum(dice.get("debt", [])[: len(debt)]) >= FEW_OZ:
            yield from pay_for(evaluation, f"Start at {younger}", {"age": younger}, "skills")
            return


def propose_weapons(evaluation: Evaluation) -> Iterator[Repair]:
    """Yield the cheapest weapon for each skill that attacks, and first for the skill that is highest."""
    totals = evaluation.values.totals
    question = open_question(evaluation, "gear")
    weapons = [(each, each.entry) for each in list_open_options(question) if each.entry and each.entry.is_weapon]
    weapons.sort(key=lambda pair: (-totals.get(pair[1].attack, 0), pair[1].source != "book", pair[0].cost))
    first_of_each: dict[str, Option] = {}
    for option, entry in weapons:
        first_of_each.setdefault(entry.attack, option)
    for option in list(first_of_each.values())[:2]:
        label = f"Buy the {option.name} ({figure(option.cost or 0)} oz)"
        yield from islice(pay_for(evaluation, label, with_counts(question, {option.id: 1}), "gear"), 2)
