"""The Cradle's character creation. Steps are numbered as in the chapter, and `create` gives the order of asking."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Option
from rulesets.core.words import figure, signed
from rulesets.cradle import data, options
from rulesets.cradle.data import ADULT_AGE, DEBT_AGE, GRAVITIES, PSIONIC_INT, RAISE_XP, TOP_RANK


@dataclass
class Pirate:
    """What the later steps, the advances, the sheet and play need to know of the choices."""

    neuro_core: bool = False
    gravity: data.Gravity | None = None
    age: int = 0
    ranks: dict[str, int] = field(default_factory=dict)
    """The ranks held, by value key, such as "skill:piloting" or "talent:empathy"."""
    rolled_psi: int | None = None
    """The Psionic Strength that the dice gave. None without psionic potential."""
    talent_count: int = 0
    buyable: dict[str, str] = field(default_factory=dict)
    """All that an advance may raise. The first advance lists it."""

    @property
    def attributes(self) -> dict[str, str]:
        return data.CORE_ATTRIBUTES if self.neuro_core else data.ATTRIBUTES


def create(build: Build) -> Pirate:
    pirate = Pirate()
    choose_body(build, pirate)
    roll_attributes(build, pirate)
    if pirate.neuro_core:
        build.add("int", 2, "Neuro-Core")
        build.add("per", int(build.rulings["core_per"]), "Neuro-Core", ruling="core_per")
    else:
        choose_gravity(build, pirate)
    xp = choose_age(build, pirate)
    roll_money(build, pirate)
    buy_raises(build, pirate, xp)
    buy_skills(build, pirate, xp)
    buy_gear(build, pirate)
    if check_psionic_potential(build):
        learn_talents(build, pirate, xp)
    build.settle(xp)
    build.step("details", "Finishing touches", "All optional. Whatever you write goes on the sheet.")
    build.story()
    return pirate


def choose_body(build: Build, pirate: Pirate) -> None:
    """Step 8: a standard body or a Living Neuro-Core. It is asked first, because it replaces other steps."""
    step = build.step(
        "concept", "Concept", "You are a void pirate. Choose a name, and whether you have a body of your own."
    )
    step.summary = build.identity(example="Salvage gunner with a debt")
    pirate.neuro_core = build.pick("body", "Body", options.body_menu(build)) == "neuro-core"


def roll_attributes(build: Build, pirate: Pirate) -> None:
    """Step 1: roll 3d6 for each attribute."""
    arranged = bool(build.rulings["arrange_rolls"])
    order = "then place them" if arranged else "in order"
    step = build.step("attributes", "Attributes", f"Roll 3d6 for each, {order}.")
    throws = {key: build.dice(key, name, 3, 6, resets=("arranged",)) for key, name in pirate.attributes.items()}
    scores = {key: sum(throw.answer) for key, throw in throws.items()}
    for key, throw in throws.items():
        throw.help = f"3d6 · {build.library.meaning(key).short}"
        throw.result = str(scores[key]) if throw.answer else ""
    if not any(throw.missing(throw.answer) for throw in throws.values()):
        if arranged:
            scores = build.place("arranged", "Arrangement", pirate.attributes, list(scores.values()), in_order=True)
            for option in build.options("arranged"):
                option.text = build.explain(option.id)
        step.summary = ", ".join(map(str, scores.values()))
    for key in pirate.attributes:
        build.add(key, scores.get(key, 0), "Rolled", ruling="arrange_rolls" if arranged else "")


def choose_gravity(build: Build, pirate: Pirate) -> None:
    """Step 2: choose a Gravity Rating or roll a d4 for it, and apply its modifiers."""
    step = build.step("gravity", "Gravity", "The gravity that you grew up in shaped your body. Choose it, or roll.")
    die = build.dice("gravity", "Or roll for it", 1, 4, required=False, resets=("gravity",))
    rolled = list(GRAVITIES)[die.answer[0] - 1] if die.answer else None
    die.result = GRAVITIES[rolled].name if rolled else ""
    chosen = build.pick("gravity", "Gravity rating", options.gravity_menu(build), default=rolled)
    # The cards are the main control, so they go above the die that they had to wait for.
    step.questions.reverse()
    if chosen:
        pirate.gravity = GRAVITIES[chosen]
        build.add_each(pirate.gravity.modifiers, pirate.gravity.name)
        step.summary = pirate.gravity.name


def choose_age(build: Build, pirate: Pirate) -> Budget:
    """Step 3: choose an age. Return the Backstory XP, which pay for raises, skills and talents."""
    step = build.step(
        "age",
        "Age",
        "Every year brings some gold, and 6 XP to spend on skills. From 30, every year brings debt as well.",
    )
    oldest = int(build.rulings["max_age"])

    def suggest() -> list[Option]:
        return [
            options.describe_age(age, backstory_xp(age), *money_years(build.rulings, age)) for age in options.USUAL_AGES
        ]

    pirate.age = build.number("age", "Age", least=ADULT_AGE, most=oldest, default=None, suggest=suggest)
    build.add("xp_total", backstory_xp(pirate.age), f"6 a year, from 15 to {pirate.age}")
    build.add("xp_spent", 0, "")
    if build.questions["age"].answer is not None:
        step.summary = f"{pirate.age} years, {build['xp_total']} XP"
        step.working = ("xp_total", "gold_start")
    return Budget(build["xp_total"], "XP", source="age", rule="xp")


def backstory_xp(age: int) -> int:
    return 6 * (age - 15)


def buy_raises(build: Build, pirate: Pirate, xp: Budget) -> None:
    """Step 3, continued: spend XP on +1 to at most two attributes."""
    help = (
        f"Optional. Add 1 to one or two attributes, for {RAISE_XP} XP each. XP that you spend here cannot buy skills."
    )
    step = build.step("raises", "Raises", help)
    menu = options.raise_menu(build, pirate.attributes)
    raised = build.picks("raises", "Raises", menu, most=2, unit="raise|raises", budget=xp, rule="raises")
    for key in raised:
        raise_attribute(build, key)
    step.summary = ", ".join(f"{key.upper()} +1" for key in raised)


def raise_attribute(build: Build, key: str, times: int = 1) -> None:
    build.add(key, times, "Raised with XP")
    build.add("xp_spent", RAISE_XP * times, f"{build.library.label(key)} {signed(times)}")


def buy_skills(build: Build, pirate: Pirate, xp: Budget) -> None:
    """Step 5: spend the remaining XP on skills."""
    help = (
        "Each rank of an Average skill adds 1 to your rolls. "
        "A Difficult skill costs double, and its five ranks give +1, +3, +5, +7 and +9."
    )
    step = build.step("skills", "Skills", help)
    menu = build.content("skill", lambda skill: options.describe_skill(build, skill))
    ranks = build.ranks("skills", "Skills", menu, budget=xp, cost=rank_cost, most=TOP_RANK, look="ladder")
    for key, rank in ranks.items():
        train(build, pirate, menu.items[key], rank)
    step.summary = ", ".join(f"{menu.items[key].name} {rank}" for key, rank in ranks.items())


def is_difficult(entry: Entry) -> bool:
    return entry.kind == "talent" or entry.difficulty == "difficult"


def rank_cost(entry: Entry, rank: int) -> int:
    """Return the XP for all ranks up to this one."""
    costs = data.DIFFICULT_COSTS if is_difficult(entry) else data.AVERAGE_COSTS
    return sum(costs[:rank])


def rank_bonus(entry: Entry, rank: int) -> int:
    bonuses = data.DIFFICULT_BONUSES if is_difficult(entry) else data.AVERAGE_BONUSES
    return bonuses[rank - 1] if rank else 0


def train(build: Build, pirate: Pirate, entry: Entry, rank: int, free: bool = False) -> None:
    """Bring a skill or talent up to a rank, and pay for it unless it is free."""
    key = entry.key
    before = pirate.ranks.get(key, 0)
    if rank <= before:
        return
    pirate.ranks[key] = rank
    if entry.kind == "talent" and not before:
        pirate.talent_count += 1
    bonus = rank_bonus(entry, rank) - rank_bonus(entry, before)
    if free:
        build.add(key, bonus, f"Free at rank {rank}")
    else:
        build.add(key, bonus, f"Rank {rank}" if rank == before + 1 else f"Ranks {before + 1} to {rank}")
        build.add("xp_spent", rank_cost(entry, rank) - rank_cost(entry, before), f"{entry.name} {rank}")


def roll_money(build: Build, pirate: Pirate) -> None:
    """Step 6: roll for starting money. The dice are asked beside the age, which sets their number."""
    income, debt = money_years(build.rulings, pirate.age)
    build.add("gold_start", data.BASE_GOLD, f"At {ADULT_AGE}")
    for key, label, years, sign in (("income", "Income", income, 1), ("debt", "Debt", debt, -1)):
        if years:
            throw = build.dice(key, label, len(years), 4, captions=[str(year) for year in years])
            gold = sign * sum(throw.answer)
            throw.result = f"{signed(gold)} oz" if throw.answer else ""
            ruling = "income_after_29" if key == "income" and debt else ""
            build.add("gold_start", gold, f"{label}, {len(years)}d4", ruling)


def money_years(rulings: Mapping[str, Any], age: int) -> tuple[range, range]:
    """Return the years that each bring a d4 of income, and those that each bring a d4 of debt."""
    last_income = age if rulings["income_after_29"] else min(age, DEBT_AGE - 1)
    return range(ADULT_AGE + 1, last_income + 1), range(DEBT_AGE, age + 1)


def buy_gear(build: Build, pirate: Pirate) -> None:
    """Step 6, continued: buy starting gear."""
    step = build.step("gear", "Gear", "Spend what you like of your gold. The rest stays in your pocket.")
    purse = Budget(build["gold_start"], "oz", rule="gold")
    gear = build.shop("gear", "Gear", "gear", purse, "gold_left")
    # The jar's 5 HP are fixed, and only a Neuro-Core has a vessel.
    build.lacked_value = useless = "hp" if pirate.neuro_core else "vessel_hp"
    for key, count in gear.items():
        item = build.library["gear"][key]
        build.carry(item, at="gear", count=count)
        if useless in item.bonuses:
            build.notice("gear", f"{item.name} adds no {build.library.label(useless)} to this body.", code="useless")
    if purse.total < 0:
        message = f"You start {figure(-purse.total)} oz in debt, so you can buy nothing."
        build.problem(
            "gear", "error" if purse.spent else "notice", message, code="debt", size=purse.spent or 1, rule="gold"
        )
    else:
        build.settle(purse)
    step.summary = f"{figure(purse.available)} oz left" if gear else ""


def check_psionic_potential(build: Build) -> bool:
    """Step 7: make the optional check for psionic potential. Return whether it succeeded."""
    help = f"A rare gift. With Intellect {PSIONIC_INT} or more, you may roll for it once."
    step = build.step("psionics", "Psionics", help)
    if build["int"] < PSIONIC_INT:
        step.summary = f"Needs INT {PSIONIC_INT}"
        build.note(f"Your Intellect is {build['int']}, which is too low to try. Go on to the next step.")
        return False
    if not build.switch("psionics", "Test for psionic potential", help="You need a 19 or 20 on a twenty-sided die."):
        return False
    check = build.dice("psi_check", "Psionic check", 1, 20, once=True)
    has_potential = sum(check.answer) >= data.PSIONIC_ROLL
    if has_potential:
        check.result = "Potential!"
    elif check.answer:
        check.result = step.summary = "No potential"
    return has_potential


def learn_talents(build: Build, pirate: Pirate, xp: Budget) -> None:
    """Step 7, continued: roll Psionic Strength, take two free talents, and buy more."""
    strength = build.dice("psi", "Psionic Strength", 3, 6)
    psi = sum(strength.answer)
    if strength.answer:
        strength.result = str(psi)
        build.steps[-1].summary = f"PSI {psi}"
    pirate.rolled_psi = psi
    build.add("psi", psi, "Rolled")
    build.adjust_up_to(0)
    build.add("talent_limit", 2, "Free talents")
    build.add("talent_limit", count_extra_talents(psi), f"PSI {psi}: one more at each of 12, 14, 16 and 18")

    free = take_free_talents(build)
    for talent in free:
        train(build, pirate, talent, 1, free=True)
    if len(free) < 2 or strength.missing(strength.answer):
        return
    menu = build.content("talent")
    held = {talent.id: 1 for talent in free}
    ranks = build.ranks("talents", "Talents", menu, budget=xp, cost=rank_cost, held=held, most=TOP_RANK, look="ladder")
    for key, rank in ranks.items():
        train(build, pirate, menu.items[key], rank)
    check_talent_limit(build, pirate, "talents")
    close_new_talents(build, pirate, "talents")


def take_free_talents(build: Build) -> list[Entry]:
    if build.rulings["free_talents"] == "choose":
        menu = build.content("talent")
        picks = build.picks("free_talents", "Free talents", menu, least=2, most=2, unit="talent|talents", look="chips")
        return picks[:2]
    throw = build.dice("talents", "Free talents", 2, 10, different=True)
    talents = [build.library["talent"][data.TALENT_TABLE[face - 1]] for face in dict.fromkeys(throw.answer)]
    throw.result = ", ".join(talent.name for talent in talents)
    return talents


def count_extra_talents(psi: int) -> int:
    return data.EXTRA_TALENTS.get(min(psi, max(data.EXTRA_TALENTS)), 0)


def count_adjusted_talents(build: Build, pirate: Pirate) -> int:
    """Return by how much the adjustments to PSI have moved the talent limit. One that has no time never did."""
    rolled = pirate.rolled_psi or 0
    return count_extra_talents(rolled + build.adjusted_by["psi"]) - count_extra_talents(rolled)


def find_talent_limit(build: Build, pirate: Pirate) -> int:
    return build["talent_limit"] + count_adjusted_talents(build, pirate)


def check_talent_limit(build: Build, pirate: Pirate, at: str) -> None:
    limit = find_talent_limit(build, pirate)
    if pirate.talent_count > limit:
        message = f"You have {pirate.talent_count} talents, but Psionic Strength {build['psi']} allows only {limit}."
        build.error(at, message, size=pirate.talent_count - limit, rule="talents")


def close_new_talents(build: Build, pirate: Pirate, at: str) -> None:
    """At the limit, close the talents that the character does not have. Those that it has can still be raised."""
    limit = find_talent_limit(build, pirate)

    def reason(option: Option) -> str:
        is_new_talent = option.entry is not None and option.entry.kind == "talent" and not option.rank
        return f"Psionic Strength {build['psi']} allows only {limit} talents" if is_new_talent else ""

    if pirate.talent_count >= limit:
        build.close(at, reason, "talents")


def derive(build: Build, pirate: Pirate) -> None:
    """Step 4: calculate Health Points, and with them the other numbers that follow from the final scores."""
    if pirate.neuro_core:
        build.add("hp", 5, "A brain in a jar")
        build.add("vessel_hp", 100, "Light Scout Walker Mech")
    else:
        build.add_value("hp", "hlth", times=2)
    if build.rulings["attribute_modifier"] == "third":
        for key, name in pirate.attributes.items():
            label = f"A third of {name} {build[key]} (inferred)"
            build.add(f"{key}_modifier", build[key] // 3, label, ruling="attribute_modifier")
    if pirate.rolled_psi is not None:
        build.add("talent_limit", count_adjusted_talents(build, pirate), f"PSI adjusted to {build['psi']}")
    build.add_value("xp_left", "xp_total")
    build.add_value("xp_left", "xp_spent", times=-1)
    build.add_value("gold_left", "gold_start")
