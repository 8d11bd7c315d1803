"""À la carte races and robots: two race points, or three with a drawback."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple

from rulesets.ad_astra.terms import LABELS, SKILLS, STATS
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Option
from rulesets.core.words import signed

NOTHING_PSIONIC = "Robots take nothing psionic"

NUMERIC_POINTS: dict[str, dict[str, int]] = {
    **{f"stat:{stat}": {stat: 1} for stat in STATS},
    "armor": {"ac": 1},
    **{f"skills:{a}+{b}": dict(Counter((a, b))) for a, b in combinations_with_replacement(SKILLS, 2)},
}
"""The race points that are plain bonuses, and so can be reversed as a drawback."""


class Sample(NamedTuple):
    name: str
    traits: tuple[str, ...]
    drawback: str | None = None
    robot: bool = False


SAMPLES = {
    "human": Sample("Human", ("skills:communication+physical", "skills:subterfuge+knowledge")),
    "altairan": Sample("Altairan", ("stat:mnd", "stat:mnd")),
    "ubrai": Sample("Ubrai", ("stat:dex", "affinity:vehicle-piloting")),
    "arcturan": Sample("Arcturan", ("stat:str", "stat:str")),
    "cetian": Sample("Cetian", ("stat:mnd", "ability:water-breathing")),
    "sirian-reptoid": Sample("Sirian reptoid", ("stat:str", "armor")),
    "idacharan": Sample("Idacharan", ("stat:dex", "skills:physical+knowledge")),
    "carinan-hulk": Sample("Carinan Hulk", ("stat:str", "stat:str", "stat:str"), drawback="stat:mnd"),
    "diplomatic-model": Sample(
        "Diplomatic model", ("skills:knowledge+knowledge", "skills:communication+communication"), robot=True
    ),
    "combat-bot": Sample("Combat bot", ("stat:dex", "skills:physical+physical"), robot=True),
    "repair-bot": Sample("Repair bot", ("affinity:vehicle-repair", "affinity:computers"), robot=True),
    "soldier-bot": Sample("Soldier bot", ("stat:str", "stat:str"), robot=True),
}


@dataclass
class Race:
    name: str
    robot: bool
    abilities: list[Entry]
    written_drawback: str


def canonical(point: str) -> str:
    """A pair of skills may be written in either order."""
    first, _, second = point.removeprefix("skills:").partition("+")
    swapped = f"skills:{second}+{first}"
    return swapped if point.startswith("skills:") and swapped in NUMERIC_POINTS else point


def entry_of(build: Build, point: str) -> Entry | None:
    kind, _, name = point.partition(":")
    return build.library[kind].get(name) if kind in ("affinity", "ability") else None


def _bonuses(bonuses: dict[str, int], sign: int = 1) -> list[str]:
    return [f"{signed(sign * amount)} {LABELS[key]}" for key, amount in bonuses.items()]


def _describe(build: Build, point: str, robot: bool, sign: int = 1) -> Option:
    if entry := entry_of(build, point):
        option = build.library.option(entry, prefix=f"{entry.kind}:")
        option.group = "An affinity: reroll a check in its field" if entry.kind == "affinity" else "An ability"
        psionic = point == "affinity:psionics" or "psionics" in entry.bonuses
    else:
        group = "Skills" if point.startswith("skills:") else "A stat or natural armor"
        option = Option(point, ", ".join(_bonuses(NUMERIC_POINTS[point], sign)), group=group)
        psionic = "psionics" in NUMERIC_POINTS[point]
    if robot and psionic:
        build.forbid(option, "robot", NOTHING_PSIONIC)
    return option


def _sample(build: Build, key: str, current: Sample) -> Option:
    sample = SAMPLES[key]
    bonuses: Counter[str] = Counter()
    for point in sample.traits:
        bonuses.update(NUMERIC_POINTS.get(point, {}))
    bonuses.subtract(NUMERIC_POINTS.get(sample.drawback or "", {}))
    entries = [entry for point in sample.traits if (entry := entry_of(build, point))]
    banned = sample.drawback and build.rulings["third_race_point"] == "ban"
    return Option(
        key,
        sample.name,
        group="Robots" if sample.robot else "Living",
        facts=_bonuses(bonuses) + [f"{e.name} affinity" if e.kind == "affinity" else e.name for e in entries],
        closed="Your table bans a third race point" if banned else "",
        chosen=sorted(sample.traits) == sorted(current.traits) and sample[2:] == current[2:],
        fills={
            "race_name": sample.name,
            "race_traits": list(sample.traits),
            "race_drawback": sample.drawback,
            "robot": sample.robot or None,
        },
    )


def choose(build: Build) -> Race:
    step = build.step("race", "Race", "Start from one of the book's samples, or spend the two race points yourself.")
    samples = build.shortcuts("race", "Sample races")
    name = step.summary = build.text("race_name", "Race name", example="Name your people")
    robot = build.switch("robot", "A robot", help="No air, age, poison or pain; but no psionics or stat raises either.")

    policy = build.rulings["third_race_point"]

    def describe_drawback(point: str) -> Option:
        return _describe(build, point, robot, sign=-1)

    reverse = build.pick(
        "race_drawback",
        "Drawback",
        Menu({point: point for point in NUMERIC_POINTS}, describe_drawback),
        canonical=canonical,
        required=False,
        written=True,
        look="select",
        help="Optional. One drawback pays for a third race point.",
    )
    drawback = build.questions["race_drawback"].answer
    if drawback and policy == "ban":
        build.error("race_drawback", "Your table bans a third race point, so you cannot take a drawback.")
    elif drawback and policy == "ask":
        named = _describe(build, reverse, robot, sign=-1).name if reverse else drawback
        build.ask_gm("race_drawback", f"A third race point for a drawback ({named})", blame=(drawback,))
    if policy == "ban":
        build.close("race_drawback", lambda _: "Your table bans a third race point")

    kinds = (build.game.kind["ability"], build.game.kind["affinity"])
    keys = [*NUMERIC_POINTS, *(f"{kind.id}:{key}" for kind in kinds for key in build.library[kind.id])]
    points = 3 if drawback else 2
    traits = build.picks(
        "race_traits",
        "Race points",
        Menu({key: key for key in keys}, lambda point: _describe(build, point, robot), kinds, prefixed=True),
        canonical=canonical,
        least=points,
        most=points,
        repeats=True,
        unit="race point|race points",
        rule="race",
    )

    # The drawback had to be asked first, since it sets the number of points, but it is the rarer choice.
    step.questions[-2:] = reversed(step.questions[-2:])

    label = name or "Race"
    abilities = []
    for point in traits:
        entry = entry_of(build, point)
        if entry is None:
            build.add_each(NUMERIC_POINTS[point], "Natural armor" if point == "armor" else label)
        elif entry.kind == "affinity":
            build.add(f"rerolls:{entry.id}", 1, label)
        else:
            build.grant(entry, at="race_traits")
            abilities.append(entry)
    if reverse:
        build.add_each({key: -amount for key, amount in NUMERIC_POINTS[reverse].items()}, f"{label} drawback")
    if build.is_open:
        samples.options = [_sample(build, key, Sample(name, tuple(traits), drawback, robot)) for key in SAMPLES]
    return Race(name, robot, abilities, "" if drawback in NUMERIC_POINTS else drawback or "")
