"""Psi Morphs, in the chapter's eight steps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.core.words import counted, join_words
from rulesets.psi_morphs.terms import ATTRIBUTES, GROUPS, HINTS, MAIN_GROUPS, MISC_GROUPS, POOLS

DETAILS = {
    "real_name": "Real name",
    "personality": "Personality",
    "age": "Age",
    "gender": "Gender",
    "height": "Height",
    "weight": "Weight",
}


@dataclass
class Morph:
    species: Entry | None = None
    body: Entry | None = None
    master_ranks: dict[str, int] = field(default_factory=dict)
    sciences: list[Entry] = field(default_factory=list)


def create(build: Build) -> Morph:
    morph = Morph()
    step = build.step("concept", "Concept", "You are a psionic hero in animal form. Who were you, and who are you now?")
    step.summary = build.identity("Code name", example="Otter field medic")

    _attributes(build)

    step = build.step(
        "form", "Species and body", "Both add to your attributes, and may take them past the doubling limit."
    )
    morph.species = build.pick("species", "Species", build.content("species"))
    build.grant(morph.species, at="species")
    morph.body = build.pick("body", "Body", build.content("body"))
    build.grant(morph.body, at="body")
    step.summary = " · ".join(entry.name for entry in (morph.species, morph.body) if entry)

    step = build.step(
        "groups", "Group skills", "Each rank here, normal or master, brings a science of its group and 2 ISPs."
    )
    _group_ranks(
        build,
        "normal_ranks",
        "Normal ranks",
        MAIN_GROUPS,
        Budget(4, "normal rank|normal ranks", exact=True, rule="ranks"),
    )
    masters = Budget(2, "master rank|master ranks", exact=True, rule="ranks")
    morph.master_ranks = _group_ranks(build, "master_ranks", "Master ranks", MAIN_GROUPS, masters)
    step.summary = ", ".join(f"{name} {build[group]}" for group, name in MAIN_GROUPS.items() if build[group])

    step = build.step("misc", "Other skills", "Split four ranks between everything that the skill groups leave out.")
    _group_ranks(
        build, "misc_ranks", "Miscellaneous ranks", MISC_GROUPS, Budget(4, "rank|ranks", exact=True, rule="ranks")
    )
    step.summary = step.budgets[0].summary

    # The game has no advancement, so growth is an adjustment, and a new rank should bring its science.
    build.adjust()
    morph.sciences = _sciences(build)

    step = build.step("numbers", "Your numbers", "Nothing to choose here: this is how your pools were worked out.")
    step.working = tuple(POOLS)

    build.step("details", "Finishing touches", "All optional. Whatever you write goes on the sheet.")
    for key, label in DETAILS.items():
        build.text(key, label, numeric=True, look="half")
    build.text("equipment", "Weapons and equipment", long=True)
    build.story()
    return morph


def _hinted(names: Mapping[str, str]) -> Menu[str]:
    return menu_of(names, lambda key: Option(key, names[key], HINTS[key]))


def _attributes(build: Build) -> None:
    points = Budget(int(build.rulings["attribute_points"]), "point|points", exact=True, rule="points")
    step = build.step(
        "attributes",
        "Attributes",
        f"Share out {points.total} points. Each of your top two may be at most double the one below it.",
    )
    bought = build.ranks("attributes", "Attributes", _hinted(ATTRIBUTES), budget=points, least=1, look="pips")
    house_rule = points.total != build.game.ruling["attribute_points"].default
    for key in ATTRIBUTES:
        build.add(key, bought.get(key, 0), "Bought", ruling="attribute_points" if house_rule else "")
    step.summary = points.summary

    ranked = sorted(build.options("attributes"), key=lambda option: -option.rank)
    for place, option in enumerate(ranked):
        # The highest answers to the runner-up. Any other answers to whichever would be third, were it second.
        below = [other for other in ranked if other is not option][min(place, 1)]
        option.ceiling = 2 * below.rank
        if option.rank > option.ceiling:
            build.problem(
                "attributes",
                "error",
                f"{option.name} {option.rank} is more than twice {below.name} {below.rank}. "
                f"With these scores it can be {option.ceiling} at most.",
                todo=points.left >= option.rank - option.ceiling,
                size=option.rank - option.ceiling,
                blame=(option.id,),
                rule="doubling",
            )
        elif place and ranked[0].rank <= option.ceiling:
            option.ceiling = 2 * ranked[0].rank  # It has room to overtake the highest.
        if not build.holds("doubling"):
            option.ceiling = None
    build.settle(points)


def _group_ranks(build: Build, key: str, label: str, groups: Mapping[str, str], budget: Budget) -> dict[str, int]:
    ranks = build.ranks(key, label, _hinted(groups), budget=budget, look="pips")
    build.add_each({group: ranks.get(group, 0) for group in groups}, label)
    build.settle(budget)
    return ranks


def _sciences(build: Build) -> list[Entry]:
    step = build.step(
        "sciences",
        "Sciences",
        "Your powers and talents: one from a group for each rank in it, and bonus ones from any.",
    )
    intelligence = build["intelligence"]
    build.add("bonus_sciences", max(0, -(-intelligence // 2)), f"Half of Intelligence {intelligence}, rounded up")
    bonus = max(0, build["bonus_sciences"])
    slots = {group: build[group] for group in (GROUPS if build.rulings["misc_sciences"] else MAIN_GROUPS)}
    total = sum(slots.values()) + bonus

    def describe(science: Entry) -> Option:
        option = build.library.option(science)
        if science.difficulty == "advanced":
            build.forbid(option, "basic", "Only basic sciences can be taken at creation")
        return option

    menu = build.content("science", describe)
    sciences = build.picks(
        "sciences", "Sciences", menu, least=total, most=total, unit="science|sciences", look="list", rule="sciences"
    )
    step.summary = f"{len(sciences)} of {total} chosen"

    # A group's picks fill its own slots first, and the rest spill into the bonus ones.
    taken = Counter(science.group for science in sciences)
    spilled = {group: count - slots.get(group, 0) for group, count in taken.items() if count > slots.get(group, 0)}
    unfilled = {group: ranks - taken[group] for group, ranks in slots.items() if ranks > taken[group]}
    over = sum(spilled.values()) - bonus
    wanted = join_words(f"{count} more {GROUPS[group]}" for group, count in unfilled.items())
    if over > 0 and unfilled:
        build.error(
            "sciences",
            f"Your ranks call for {wanted}, and only {counted(bonus, 'science|sciences')} may be from any group.",
            size=over,
            blame=tuple(science.id for science in sciences if science.group in spilled),
            rule="sciences",
        )
    for group, ranks in slots.items():
        if ranks:
            build.meter(GROUPS[group], min(ranks, taken[group]), ranks)
    build.meter("Any group", sum(spilled.values()), bonus)
    if over >= 0 and unfilled:
        only = f"Your bonus sciences are taken: choose {wanted}"
        build.close(
            "sciences", lambda option: "" if option.entry and option.entry.group in unfilled else only, "sciences"
        )
    if build.is_open:
        ranked_first = sorted(GROUPS, key=lambda group: -slots.get(group, 0))
        build.options("sciences").sort(key=lambda option: ranked_first.index(option.entry.group) if option.entry else 0)

    _science_order(build, sciences)
    for science in sciences:
        build.grant(science, at="sciences")
        build.text(f"looks.{science.id}", f"How {science.name} looks", about=("sciences", science.id), look="aside")
    return sciences


def _science_order(build: Build, sciences: list[Entry]) -> None:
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
            build.problem("sciences", "error" if required else "notice", message, blame=(science.id,))
    if required:
        build.close("sciences", lambda option: (earlier := skipped(option.entry)) and f"Needs {earlier}")


def derive(build: Build, morph: Morph) -> None:
    build.add("hp", 20, "Base")
    for attribute, above in (("resilience", 1), ("strength", 3), ("willpower", 5)):
        if build[attribute] > above:
            build.add("hp", build[attribute] - above, f"{ATTRIBUTES[attribute]} {build[attribute]}, above {above}")
    for pool, group in (("pa_fp", "psi_atom"), ("pe_fp", "psi_energy")):
        build.add_value(pool, group, times=5)
        build.add_value(pool, "intelligence", times=3)
        build.add_value(pool, "willpower", times=3)
    build.add_value("isp_general", "willpower")
    for group in GROUPS:
        build.add_value(f"isp_{group}", group, times=2)
