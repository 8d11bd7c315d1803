"""The Cradle, in the chapter's order, but for the body: it replaces other steps, so it comes first."""

from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.questions import Option, menu_of
from rulesets.core.words import figure, signed
from rulesets.cradle import psionics, training
from rulesets.cradle.terms import ATTRIBUTES, CORE_ATTRIBUTES, GRAVITIES
from rulesets.cradle.training import RAISE_XP, TOP_RANK, Pirate

ADULT = 18
FIRST_DEBT = 30
BASE_GOLD = 25
BODIES = {
    "standard": ("Flesh and bone", "Five attributes, shaped by the gravity that you grew up in."),
    "neuro-core": ("Living Neuro-Core", "A brain in a jar that drives a walker mech. Only INT and PER are your own."),
}


def create(build: Build) -> Pirate:
    pirate = Pirate()
    step = build.step("concept", "Concept", "You are a void pirate. Start with a name, and what is left of your body.")
    step.summary = build.identity(example="Salvage gunner with a debt")
    body = build.pick("body", "Body", menu_of(dict.fromkeys(BODIES, ""), lambda key: Option(key, *BODIES[key])))
    pirate.neuro_core = body == "neuro-core"
    pirate.attributes = CORE_ATTRIBUTES if pirate.neuro_core else ATTRIBUTES

    _attributes(build, pirate)
    if pirate.neuro_core:
        build.add("int", 2, "Neuro-Core")
        build.add("per", int(build.rulings["core_per"]), "Neuro-Core", ruling="core_per")
    else:
        _gravity(build, pirate)
    xp = _age(build, pirate)
    _raises(build, pirate, xp)
    _skills(build, pirate, xp)
    _gear(build, pirate)
    psionics.create(build, pirate, xp)
    build.settle(xp)

    build.step("details", "Finishing touches", "All optional. Whatever you write goes on the sheet.")
    build.story()
    return pirate


def _attributes(build: Build, pirate: Pirate) -> None:
    arranged = bool(build.rulings["arrange_rolls"])
    step = build.step(
        "attributes", "Attributes", f"Roll 3d6 for each{', then place them' if arranged else ', in order'}."
    )
    throws = {key: build.dice(key, name, 3, 6) for key, name in pirate.attributes.items()}
    scores = {key: sum(throw.answer) for key, throw in throws.items()}
    for key, throw in throws.items():
        throw.result = str(scores[key]) if throw.answer else ""
        throw.resets = ("arranged",)
    if not any(throw.missing(throw.answer) for throw in throws.values()):
        if arranged:
            scores = build.place("arranged", "Arrangement", pirate.attributes, list(scores.values()), in_order=True)
        step.summary = ", ".join(map(str, scores.values()))
    for key in pirate.attributes:
        build.add(key, scores.get(key, 0), "Rolled", ruling="arrange_rolls" if arranged else "")


def _gravity(build: Build, pirate: Pirate) -> None:
    step = build.step("gravity", "Gravity", "The pull that you grew up under shaped you for good. Choose it, or roll.")

    def describe(key: str) -> Option:
        gravity = GRAVITIES[key]
        scores = {name: (build[name] + (change := gravity.modifiers.get(name, 0)), change) for name in ATTRIBUTES}
        return Option(key, gravity.name, gravity.text, scores=[(name.upper(), *pair) for name, pair in scores.items()])

    die = build.dice("gravity", "Leave it to a d4", 1, 4, required=False, resets=("gravity",))
    rolled = list(GRAVITIES)[die.answer[0] - 1] if die.answer else None
    die.result = GRAVITIES[rolled].name if rolled else ""
    chosen = build.pick("gravity", "Gravity rating", menu_of(dict.fromkeys(GRAVITIES, ""), describe), default=rolled)
    # The cards are the main control, so they go above the die that they had to wait for.
    step.questions.reverse()
    if chosen:
        pirate.gravity = GRAVITIES[chosen]
        build.add_each(pirate.gravity.modifiers, pirate.gravity.name)
        step.summary = pirate.gravity.name


def backstory_xp(age: int) -> int:
    return 6 * (age - 15)


def _money_years(build: Build, age: int) -> tuple[range, range]:
    """The years that each bring a d4 of income, and those that each bring a d4 of debt."""
    last_income = age if build.rulings["income_after_29"] else min(age, FIRST_DEBT - 1)
    return range(ADULT + 1, last_income + 1), range(FIRST_DEBT, age + 1)


def _age(build: Build, pirate: Pirate) -> Budget:
    step = build.step("age", "Age", "Every year brings 6 XP and some gold. From 30, every year brings debt as well.")
    oldest = int(build.rulings["max_age"])

    def prospects(age: int) -> list[str]:
        income, debt = (len(years) for years in _money_years(build, age))
        gold = f"{BASE_GOLD}{f' + {income}d4' if income else ''}{f' - {debt}d4' if debt else ''} oz"
        return [f"{backstory_xp(age)} XP", gold]

    def suggest() -> list[Option]:
        return [Option(str(age), str(age), facts=prospects(age)) for age in (18, 21, 25, 29, 35, 45) if age <= oldest]

    pirate.age = age = build.number("age", "Age", least=ADULT, most=oldest, default=None, suggest=suggest)
    build.add("xp_total", backstory_xp(age), f"6 a year, from 15 to {age}")
    build.add("xp_spent", 0, "")
    build.add("gold_start", BASE_GOLD, f"At {ADULT}")
    for (key, label, sign), years in zip(
        (("income", "Income", 1), ("debt", "Debt", -1)), _money_years(build, age), strict=True
    ):
        if years:
            throw = build.dice(key, label, len(years), 4, captions=[str(year) for year in years])
            throw.result = f"{signed(sign * sum(throw.answer))} oz" if throw.answer else ""
            ruling = "income_after_29" if key == "income" and age >= FIRST_DEBT else ""
            build.add("gold_start", sign * sum(throw.answer), f"{label}, {len(years)}d4", ruling)
    if build.questions["age"].answer is not None:
        step.summary = f"{age} years, {build['xp_total']} XP"
        step.working = ("xp_total", "gold_start")
    return Budget(build["xp_total"], "XP", source="age", rule="xp")


def _raises(build: Build, pirate: Pirate, xp: Budget) -> None:
    step = build.step(
        "raises", "Raises", f"Optional: +1 to up to two attributes, {RAISE_XP} XP each. Skills use the same XP."
    )

    def describe(key: str) -> Option:
        closed = "" if key in pirate.attributes else "A Neuro-Core has only Intellect and Personality"
        facts = [] if closed else [f"{build[key]} to {build[key] + 1}"]
        if key == "int" and build[key] + 1 == psionics.LEAST_INT:
            facts.append("Opens the psionic check")
        return Option(key, ATTRIBUTES[key], facts=facts, closed=closed, cost=RAISE_XP)

    raised = build.picks(
        "raises", "Raises", menu_of(ATTRIBUTES, describe), most=2, unit="raise|raises", budget=xp, rule="raises"
    )
    for key in raised:
        training.raise_attribute(build, key)
    step.summary = ", ".join(f"{key.upper()} +1" for key in raised)


def _skills(build: Build, pirate: Pirate, xp: Budget) -> None:
    step = build.step(
        "skills",
        "Skills",
        "An Average skill gives +1 a rank. A Difficult one costs double and gives +1, +3, +5, +7, +9.",
    )
    menu = build.content("skill", lambda skill: training.describe(build, skill))
    ranks = build.ranks("skills", "Skills", menu, budget=xp, cost=training.rank_cost, most=TOP_RANK, look="ladder")
    for key, rank in ranks.items():
        training.train(build, pirate, menu.items[key], rank)
    step.summary = ", ".join(f"{menu.items[key].name} {rank}" for key, rank in ranks.items())


def _gear(build: Build, pirate: Pirate) -> None:
    step = build.step("gear", "Gear", "Spend what you like of your gold. The rest stays in your pocket.")
    purse = Budget(build["gold_start"], "oz", rule="gold")
    pirate.gear = build.shop("gear", "Gear", "gear", purse, "gold_left")
    for key, count in pirate.gear.items():
        item = build.library["gear"][key]
        # The jar's 5 HP are fixed, and only a Neuro-Core has a vessel.
        useless = "hp" if pirate.neuro_core else "vessel_hp"
        build.grant(item, at="gear", times=count, skip=useless)
        if useless in item.bonuses:
            build.notice("gear", f"{item.name} adds no {build.library.label(useless)} to this body.")
    if purse.total < 0:
        message = f"You start {figure(-purse.total)} oz in debt, so you can buy nothing."
        build.problem("gear", "error" if purse.spent else "notice", message, size=purse.spent or 1, rule="gold")
    else:
        build.settle(purse)
    step.summary = f"{figure(purse.left)} oz left" if pirate.gear else ""


def derive(build: Build, pirate: Pirate) -> None:
    if pirate.neuro_core:
        build.add("hp", 5, "A brain in a jar")
        build.add("vessel_hp", 100, "Light Scout Walker Mech")
    else:
        build.add_value("hp", "hlth", times=2)
    if build.rulings["attribute_modifier"] == "third":
        for key, name in pirate.attributes.items():
            label = f"A third of {name} {build[key]} (inferred)"
            build.add(f"{key}_modifier", build[key] // 3, label, ruling="attribute_modifier")
    build.add_value("xp_left", "xp_total")
    build.add_value("xp_left", "xp_spent", times=-1)
    build.add_value("gold_left", "gold_start")
