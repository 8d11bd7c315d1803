"""Ad Astra's character creation and levels. Each step is headed with its section of the chapter."""

from dataclasses import dataclass, field

from rulesets.ad_astra import data, options
from rulesets.ad_astra.data import NUMERIC_POINTS, SKILLS, STATS, TO_HIT, SampleRace
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.words import figure, signed


@dataclass
class Spacer:
    """What the later steps, the levels, the sheet and play need to know of the choices."""

    race_name: str = ""
    robot: bool = False
    race_abilities: list[Entry] = field(default_factory=list)
    written_drawback: str = ""
    class_abilities: list[str] = field(default_factory=list)
    powers: list[Entry] = field(default_factory=list)
    """Each says what a use spends, which is the usual price if its entry names none."""


def create(build: Build) -> Spacer:
    spacer = Spacer()
    write_header(build)
    roll_stats(build)
    choose_race(build, spacer)
    choose_class(build, spacer)
    buy_equipment(build, spacer)
    build.step("details", "Finishing touches", "All optional. Whatever you write goes on the sheet.")
    build.story()
    return spacer


def write_header(build: Build) -> None:
    """Header: write down a name, a concept and an age."""
    step = build.step("concept", "Concept", "A quick sketch is enough. It will guide your stats, race and class.")
    step.summary = build.identity(example="Deserter turned bodyguard")
    build.text("age", "Age", numeric=True, look="half")
    build.add("level", 1, "At creation")


def roll_stats(build: Build) -> None:
    """Stats: roll three scores on 4d8, and place them."""
    help = "Roll four eight-sided dice. The lowest is dropped, and each of the others, minus 4, is a score to place."
    step = build.step("stats", "Stats", help)
    throw = build.dice("stats", "Stat dice", 4, 8, resets=("stats",))
    placed: dict[str, int] = {}
    if not throw.missing(throw.answer):
        throw.dropped = throw.answer.index(min(throw.answer))
        scores = [face - 4 for face in sorted(throw.answer, reverse=True)[:3]]
        throw.result = ", ".join(map(signed, scores))
        placed = build.place("stats", "Your scores", STATS, scores, signed=True)
        for option in build.options("stats"):
            option.text = build.explain(option.id)
    build.add_each({stat: placed.get(stat, 0) for stat in STATS}, "Rolled")
    step.summary = ", ".join(f"{stat.upper()} {signed(score)}" for stat, score in placed.items())


def choose_race(build: Build, spacer: Spacer) -> None:
    """Races: spend two race points, or three with a drawback."""
    step = build.step("race", "Race", "Take one of the book's races, or make your own by choosing two race points.")
    samples = build.shortcuts("race", "Sample races", options.SAMPLES_HELP)
    spacer.race_name = step.summary = build.text("race_name", "Race name", example="Belt-born human")
    help = (
        "You need no air, never age, and ignore poison and pain. "
        "But you get no psionics, and levels never raise a stat."
    )
    spacer.robot = build.switch("robot", "A robot", help=help)
    drawback = choose_drawback(build, spacer)
    count = 3 if drawback else 2
    points = build.picks(
        "race_traits",
        "Race points",
        options.race_point_menu(build, spacer.robot),
        canonical=sort_skill_pair,
        least=count,
        most=count,
        repeats=True,
        unit="race point|race points",
        rule="race",
    )
    # The drawback had to be asked first, since it sets the number of points, but it is the rarer choice.
    step.questions[-2:] = reversed(step.questions[-2:])
    apply_race_points(build, spacer, points, drawback)
    if build.is_open:
        samples.options = options.sample_races(build, SampleRace("", tuple(points), drawback, spacer.robot))


def choose_drawback(build: Build, spacer: Spacer) -> str | None:
    """Return the race point that is reversed, or the drawback that the player wrote."""
    menu = options.drawback_menu(build, spacer.robot)
    help = "Optional. Take one weakness, and you get a third race point."
    point = build.pick(
        "race_drawback",
        "Drawback",
        menu,
        canonical=sort_skill_pair,
        required=False,
        written=True,
        look="select",
        help=help,
    )
    drawback: str | None = build.questions["race_drawback"].answer
    policy = build.rulings["third_race_point"]
    if policy == "ban":
        build.close("race_drawback", lambda _: options.THIRD_POINT_BANNED)
        if drawback:
            build.error("race_drawback", f"{options.THIRD_POINT_BANNED}, so you cannot take a drawback.")
    elif policy == "ask" and drawback:
        name = menu.describe(point).name if point else drawback
        build.ask_gm("race_drawback", f"A third race point for a drawback ({name})", blame=(drawback,))
    return drawback


def sort_skill_pair(point: str) -> str:
    """Return the one spelling of a race point whose two skills may be written in either order."""
    first, _, second = point.removeprefix("skills:").partition("+")
    swapped = f"skills:{second}+{first}"
    return swapped if point.startswith("skills:") and swapped in NUMERIC_POINTS else point


def apply_race_points(build: Build, spacer: Spacer, points: list[str], drawback: str | None) -> None:
    label = spacer.race_name or "Race"
    for point in points:
        entry = options.find_entry(build, point)
        if entry is None:
            build.add_each(NUMERIC_POINTS[point], "Natural armor" if point == "armor" else label)
        elif entry.kind == "affinity":
            build.add(f"rerolls:{entry.id}", 1, label)
        else:
            build.grant(entry, at="race_traits")
            spacer.race_abilities.append(entry)
    if drawback in NUMERIC_POINTS:
        build.add_each({key: -amount for key, amount in NUMERIC_POINTS[drawback].items()}, f"{label} drawback")
    elif drawback:
        spacer.written_drawback = drawback


def choose_class(build: Build, spacer: Spacer) -> None:
    """Classes: pick two different class abilities."""
    step = build.step(
        "class", "Class", "A class is any two abilities. Take one of the book's classes, or pick your own two."
    )
    samples = build.shortcuts("class", "Sample classes", options.SAMPLES_HELP)
    menu = options.class_ability_menu(build, spacer.robot)
    spacer.class_abilities = abilities = build.picks(
        "class_abilities", "Class abilities", menu, least=2, most=2, unit="ability|abilities", rule="class", look="list"
    )
    if "psionic-abilities" not in abilities:
        check_without_psionic_abilities(build, abilities)
    else:
        choose_powers(build, spacer)
    for ability in abilities:
        family, _, key = ability.partition(":")
        if family == "skill":
            build.add(key, data.SKILL_BONUS, "Skill Bonus", ruling="psionics_skill_bonus" if key == "psionics" else "")
        elif family == "affinity":
            build.add(f"rerolls:{key}", 1, "Class")
    step.summary = options.class_name(abilities) or ("Your own mix" if abilities else "")
    if build.is_open:
        samples.options = options.sample_classes(build, menu, abilities)


def choose_powers(build: Build, spacer: Spacer) -> None:
    """Psionic powers, of which the chapter lists none and sets no number: take any from the table's list."""
    help = (
        "Optional. You have Telekinesis already. Take any others that your GM has listed, or write one in from your "
        "book. A use costs 2 HP, unless the power says otherwise."
    )
    for power in build.picks("powers", "Psionic powers", build.content("power"), look="list", help=help):
        build.grant(power, at="powers")
        spacer.powers.append(power.model_copy(update={"spends": power.spends or data.POWER_COST}))


def check_without_psionic_abilities(build: Build, abilities: list[str]) -> None:
    if build.rulings["psionics_skill_bonus"] == "with-abilities":
        build.close("class_abilities", lambda each: "Needs Psionic Abilities" if each.id == "skill:psionics" else "")
        if "skill:psionics" in abilities:
            build.error("class_abilities", "A Psionics Bonus needs Psionic Abilities.", blame=("skill:psionics",))
    if "psionic-weapons" in abilities:
        message = "Psionic Weapons without Psionic Abilities is legal, but you can use no powers."
        build.notice("class_abilities", message, code="no-powers")


def buy_equipment(build: Build, spacer: Spacer) -> None:
    """Equipment, from the game's page of that name: roll credits, and buy armor and gear. It is optional."""
    step = build.step("equipment", "Equipment", "Optional. Roll for your credits, which are your money, then shop.")
    rolled = roll_credits(build, spacer)
    purse = Budget(build["credits_start"], "credit|credits", rule="credits")
    help = "We do not have the book's armor list, so the Starter armor is our own."
    build.lacked_value = "psionics" if spacer.robot else ""
    if armor := build.pick("armor", "Armor", build.content("armor"), required=False, budget=purse, help=help):
        build.add("credits_left", -purse.charges["armor"], armor.name)
        build.carry(armor, at="armor")
    elif bonus := build.number(
        "armor_bonus", "Armor bonus", help="Or give the bonus of your own armor, if your GM agrees."
    ):
        build.ask_gm("armor_bonus", f"Armor of your own ({signed(bonus)} Armor Class)")
        build.carry(Entry(kind="armor", id="own-armor", name="Armor", bonuses={"ac": bonus}), at="armor_bonus")
    for key, count in build.shop("gear", "Weapons and gear", "gear", purse, "credits_left").items():
        build.carry(build.library["gear"][key], at="gear", count=count)

    if rolled:
        build.settle(purse)
        step.summary = f"{figure(purse.available)} credits left"
    else:
        options.close_shop(build)
        if purse.spent:
            build.todo("dice.credits", "Roll your credits to pay for your equipment.")


def roll_credits(build: Build, spacer: Spacer) -> bool:
    """Return whether the starting credits have been rolled."""
    credits = data.USUAL_CREDITS
    if build["rerolls:nobility"]:
        credits = data.NOBLE_CREDITS
    elif "psionic-weapons" in spacer.class_abilities:
        credits = data.PSIONIC_CREDITS
    dice = f"3d4 × {credits.multiplier}"
    formula = f"{figure(credits.base)} + {dice}" if credits.base else dice
    throw = build.dice("credits", "Starting credits", 3, 4, required=False, help=formula)
    if throw.missing(throw.answer):
        return False
    build.add("credits_start", credits.base, credits.label)
    build.add("credits_start", credits.multiplier * sum(throw.answer), dice)
    throw.result = f"{figure(build['credits_start'])} credits"
    return True


def advance(build: Build, spacer: Spacer) -> None:
    """Level Advancement: gain a level, and at some levels raise a stat. `derive` adds the rest."""
    build.add("level", 1, "Gained in play")
    level = build["level"]
    highest = int(build.rulings["max_level"])
    step = build.advance_step("Hit points, attacks and skills rise by themselves.", title=f"Level {level}")
    if level == highest + 1:
        levels = len(build.character.advances) + 1
        build.error("level", f"You are level {levels}, but the highest allowed is {highest}.", size=levels - highest)
        step.capped_by = "max_level"
    may_raise = level in data.STAT_RAISE_LEVELS and not spacer.robot
    if may_raise and (stat := build.pick("raise", "Stat to raise", options.stat_raise_menu(build))):
        build.add(stat, 1, step.title)
        step.summary = f"{stat.upper()} +1"


def derive(build: Build, spacer: Spacer) -> None:
    """Work out the chapter's Derived Stats, Skills, To Hit Scores and Heroism Points, in that order."""
    level = build["level"]
    build.add("hp", 10, "Base")
    build.add_value("hp", "str")
    build.add("hp", 2 * (level - 1), "2 a level after the first")

    build.add("ac", 10, "Base")
    build.add_value("ac", "dex")
    from_level = {
        "full": (level, "Level"),
        "half": (level // 2, f"Half of level {level}"),
        "even": (1 + level // 2, f"1, and half of level {level}"),
    }
    build.add("ac", *from_level[str(build.rulings["ac_level"])], ruling="ac_level")

    for skill in SKILLS:
        if not (skill == "psionics" and spacer.robot) or skill in build.values:
            build.add_value(skill, "level")

    combat_bonus = max(bonus for least, bonus in data.COMBAT_BONUS_FROM_LEVEL.items() if level >= least)
    build.add("damage_bonus", combat_bonus if "combat-bonus" in spacer.class_abilities else 0, "Combat Bonus")
    for key, stat in TO_HIT.items():
        build.add_value(key, "level")
        build.add_value(key, stat)
        build.add(key, build["damage_bonus"], "Combat Bonus")
    if "psionic-weapons" in spacer.class_abilities:
        build.add("psionic_weapon_damage", combat_bonus, "Psionic Weapons")
        build.add_value("psionic_weapon_to_hit", "level")
        build.add_value("psionic_weapon_to_hit", "str")
        build.add("psionic_weapon_to_hit", combat_bonus, "Psionic Weapons")
    if "sneak-attack" in spacer.class_abilities:
        build.add_value("sneak_damage", "subterfuge")

    if build.campaign_rules.npc:
        build.add("heroism", 0, "An NPC has none unless it is given some")
    else:
        build.add("heroism", 3, "Each game session")
    if "credits_start" in build.values:
        build.add_value("credits_left", "credits_start")
