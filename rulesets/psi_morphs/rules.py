"""Psi Morphs' character creation, in the chapter's eight steps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.problems import Severity
from rulesets.core.questions import Option
from rulesets.core.words import counted, join_words
from rulesets.psi_morphs import options
from rulesets.psi_morphs.data import ATTRIBUTES, DETAILS, GROUPS, HP_THRESHOLDS, MAIN_GROUPS, MISC_GROUPS, POOLS


@dataclass
class Morph:
    """What the sheet needs to know of the choices."""

    species: Entry | None = None
    body: Entry | None = None
    starting_intelligence: int = 0
    master_ranks: dict[str, int] = field(default_factory=dict)
    sciences: list[Entry] = field(default_factory=list)


def create(build: Build) -> Morph:
    morph = Morph()
    choose_concept(build)
    buy_attributes(build)
    choose_species_and_body(build, morph)
    buy_group_ranks(build, morph)
    buy_misc_ranks(build)
    build.adjust()  # Adjustments come before sciences, whose number they may change.
    choose_sciences(build, morph)
    step = build.step("numbers", "Your numbers", "Nothing to choose here: this is how your pools were worked out.")
    step.working = tuple(POOLS)
    write_details(build)
    return morph


def choose_concept(build: Build) -> None:
    """Step 1: choose a concept."""
    step = build.step("concept", "Concept", "You are a psionic hero in animal form. Who were you, and who are you now?")
    step.summary = build.identity("Code name", example="Otter field medic")


def buy_attributes(build: Build) -> None:
    """Step 2: share out the attribute points, with at least 1 on each attribute."""
    points = Budget(int(build.rulings["attribute_points"]), "point|points", exact=True, rule="points")
    help = (
        f"Share out {points.total} points. "
        "Your highest attribute may be at most twice the second highest, and that one at most twice the third."
    )
    step = build.step("attributes", "Attributes", help)
    bought = build.ranks(
        "attributes", "Attributes", options.rank_menu(build, ATTRIBUTES), budget=points, least=1, look="pips"
    )
    house_rule = points.total != build.game.ruling["attribute_points"].default
    for key in ATTRIBUTES:
        build.add(key, bought.get(key, 0), "Bought", ruling="attribute_points" if house_rule else "")
    step.summary = points.summary
    check_doubling_limit(build, points)
    build.settle(points)


def check_doubling_limit(build: Build, points: Budget) -> None:
    """The highest attribute may be at most twice the second, and the second at most twice the third."""
    ranked = sorted(build.options("attributes"), key=lambda option: -option.rank)
    first, second, third = ranked[:3]
    for option, below in ((first, second), (second, third)):
        limit = 2 * below.rank
        if (over := option.rank - limit) > 0:
            message = (
                f"{option.name} {option.rank} is more than twice {below.name} {below.rank}. "
                f"With these scores it can be {limit} at most."
            )
            todo = points.left >= over
            build.problem("attributes", "error", message, todo=todo, size=over, blame=(option.id,), rule="doubling")
    if build.holds("doubling"):
        options.show_ceilings(ranked)


def choose_species_and_body(build: Build, morph: Morph) -> None:
    """Step 3: choose a species type and a body type, and gain their bonuses."""
    help = "Both add to your attributes. These bonuses may take one attribute to more than twice another."
    step = build.step("form", "Species and body", help)
    morph.species = build.pick("species", "Species", build.content("species"))
    build.grant(morph.species, at="species")
    morph.body = build.pick("body", "Body", build.content("body"))
    build.grant(morph.body, at="body")
    step.summary = " · ".join(entry.name for entry in (morph.species, morph.body) if entry)


def buy_group_ranks(build: Build, morph: Morph) -> None:
    """Step 4: buy 4 normal ranks and 2 master ranks in the skill groups."""
    help = "Each rank here, normal or master, brings a science of its group and 2 ISPs."
    step = build.step("groups", "Group skills", help)
    buy_ranks(build, "normal_ranks", "Normal ranks", MAIN_GROUPS, 4, "normal rank|normal ranks")
    morph.master_ranks = buy_ranks(build, "master_ranks", "Master ranks", MAIN_GROUPS, 2, "master rank|master ranks")
    step.summary = ", ".join(f"{name} {build[group]}" for group, name in MAIN_GROUPS.items() if build[group])


def buy_misc_ranks(build: Build) -> None:
    """Step 5: buy 4 ranks in the miscellaneous groups."""
    step = build.step("misc", "Other skills", "Split four ranks between mental and physical tasks of all other kinds.")
    buy_ranks(build, "misc_ranks", "Miscellaneous ranks", MISC_GROUPS, 4, "rank|ranks")
    step.summary = step.budgets[0].summary


def buy_ranks(build: Build, key: str, label: str, groups: Mapping[str, str], count: int, unit: str) -> dict[str, int]:
    budget = Budget(count, unit, exact=True, rule="ranks")
    ranks = build.ranks(key, label, options.rank_menu(build, groups), budget=budget, look="pips")
    build.add_each({group: ranks.get(group, 0) for group in groups}, label)
    build.settle(budget)
    return ranks


def choose_sciences(build: Build, morph: Morph) -> None:
    """Step 6: choose a basic science for each rank in a group, and bonus sciences from any group."""
    help = "Your powers and talents. Each rank in a group gives you one from that group. Bonus ones may be from any."
    step = build.step("sciences", "Sciences", help)
    morph.starting_intelligence = intelligence = build["intelligence"]
    build.add("bonus_sciences", count_bonus_sciences(intelligence), f"Half of Intelligence {intelligence}, rounded up")
    slots, bonus, least = count_science_slots(build)
    total = sum(slots.values()) + bonus

    def allow_only_basic(science: Entry) -> Option:
        option = build.library.option(science)
        if science.difficulty == "advanced":
            build.forbid(option, "basic", "Only basic sciences can be taken at creation")
        return option

    menu = build.content("science", allow_only_basic)
    morph.sciences = build.picks(
        "sciences", "Sciences", menu, least=least, most=total, unit="science|sciences", look="list", rule="sciences"
    )
    step.summary = f"{len(morph.sciences)} of {total} chosen"
    if least <= len(morph.sciences) < total:
        build.offer("sciences", f"{counted(total - len(morph.sciences), 'science|sciences')} to choose")
    check_science_slots(build, morph.sciences, slots, bonus)
    check_science_order(build, morph.sciences)
    options.sort_sciences(build, slots)
    for science in morph.sciences:
        build.grant(science, at="sciences")
        build.text(f"looks.{science.id}", f"How {science.name} looks", about=("sciences", science.id), look="aside")
    options.show_focuses(build, morph.sciences)


def count_bonus_sciences(intelligence: int) -> int:
    return max(0, (intelligence + 1) // 2)


def count_science_slots(build: Build) -> tuple[dict[str, int], int, int]:
    """Return the slots of each group, the bonus slots, and the number of sciences that must be chosen.

    The game has no advancement, so growth is an adjustment. One made in play brings its sciences, which may wait,
    and a later loss takes none away.
    """
    groups = GROUPS if build.rulings["misc_sciences"] else MAIN_GROUPS
    now = {key: build[key] for key in (*groups, "intelligence", "bonus_sciences")}
    now["bonus_sciences"] -= count_bonus_sciences(now["intelligence"])

    def count_bonus() -> int:
        return max(0, now["bonus_sciences"] + count_bonus_sciences(now["intelligence"]))

    slots = {group: now[group] for group in groups}
    bonus = count_bonus()
    least = sum(slots.values()) + bonus
    for adjustment in build.list_later_adjustments():
        if adjustment.key in now:
            now[adjustment.key] += adjustment.amount
            slots = {group: max(slots[group], now[group]) for group in groups}
            bonus = max(bonus, count_bonus())
    return slots, bonus, least


def check_science_slots(build: Build, sciences: list[Entry], slots: Mapping[str, int], bonus: int) -> None:
    """A group's sciences fill its own slots first, and the rest spill into the bonus slots."""
    taken = Counter(science.group for science in sciences)
    spilled = {group: count - slots.get(group, 0) for group, count in taken.items() if count > slots.get(group, 0)}
    unfilled = {group: ranks - taken[group] for group, ranks in slots.items() if ranks > taken[group]}
    options.show_slots(build, slots, taken, sum(spilled.values()), bonus)
    over = sum(spilled.values()) - bonus
    if over < 0 or not unfilled:
        return
    wanted = join_words(f"{count} more from {GROUPS[group]}" for group, count in unfilled.items())
    if over:
        message = (
            f"You need {wanted} to match your ranks. "
            f"Only {counted(bonus, 'science|sciences')} may be from any group you like."
        )
        blame = tuple(science.id for science in sciences if science.group in spilled)
        build.error("sciences", message, size=over, blame=blame, rule="sciences")
    full = f"You have all your bonus sciences. Choose {wanted}"
    build.close("sciences", lambda option: "" if option.entry and option.entry.group in unfilled else full, "sciences")


def check_science_order(build: Build, sciences: list[Entry]) -> None:
    """A science's II without its I is a notice or an error, as the ruling says."""
    held = {science.id for science in sciences}
    required = build.rulings["science_order"] == "required"

    def skipped(science: Entry | None) -> str:
        if science is None or not science.follows or science.follows in held:
            return ""
        earlier = build.library["science"].get(science.follows)
        return earlier.name if earlier else science.follows

    for science in sciences:
        if earlier := skipped(science):
            message = f"You have {science.name} without {earlier}."
            severity: Severity = "error" if required else "notice"
            build.problem("sciences", severity, message, code=f"skipped:{science.id}", blame=(science.id,))
    if required:
        build.close("sciences", lambda option: (earlier := skipped(option.entry)) and f"Needs {earlier}")


def derive(build: Build, morph: Morph) -> None:
    """Step 7: work out hit points, Force Points and Inner Strength Points."""
    gained = count_bonus_sciences(build["intelligence"]) - count_bonus_sciences(morph.starting_intelligence)
    build.add("bonus_sciences", gained, f"Intelligence adjusted to {build['intelligence']}")
    build.add("hp", 20, "Base")
    for attribute, above in HP_THRESHOLDS.items():
        if build[attribute] > above:
            build.add("hp", build[attribute] - above, f"{ATTRIBUTES[attribute]} {build[attribute]}, above {above}")
    for pool, group in (("pa_fp", "psi_atom"), ("pe_fp", "psi_energy")):
        build.add_value(pool, group, times=5)
        build.add_value(pool, "intelligence", times=3)
        build.add_value(pool, "willpower", times=3)
    build.add_value("isp_general", "willpower")
    for group in GROUPS:
        build.add_value(f"isp_{group}", group, times=2)


def write_details(build: Build) -> None:
    """Step 8: round out the character."""
    build.step("details", "Finishing touches", "All optional. Whatever you write goes on the sheet.")
    for key, label in DETAILS.items():
        build.text(key, label, numeric=True, look="half")
    build.text("equipment", "Weapons and equipment", long=True)
    help = "Free. What you take from your GM's list, or write in here, is in the sheet's gear with its figures."
    build.equip("gear", "Listed equipment", "gear", help)
    build.story()
