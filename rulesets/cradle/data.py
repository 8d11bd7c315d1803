"""The book's tables and lists, and the game's content kinds and rulings."""

import re
from typing import NamedTuple

from rulesets.core.entries import Entry, Kind
from rulesets.core.rulings import ACTION_DICE, Ruling

ATTRIBUTES = {"str": "Strength", "agl": "Agility", "int": "Intellect", "hlth": "Health", "per": "Personality"}
CORE_ATTRIBUTES = {key: ATTRIBUTES[key] for key in ("int", "per")}
LABELS = (
    ATTRIBUTES
    | {f"{key}_modifier": f"{name} modifier" for key, name in ATTRIBUTES.items()}
    | {
        "hp": "Health Points",
        "vessel_hp": "Vessel HP",
        "xp_total": "XP earned",
        "xp_spent": "XP spent",
        "xp_left": "XP left",
        "gold_start": "Starting gold",
        "gold_left": "Gold",
        "psi": "Psionic Strength",
        "talent_limit": "Talent limit",
    }
)


class Gravity(NamedTuple):
    name: str
    modifiers: dict[str, int]


GRAVITIES = {
    "floater": Gravity("Floater", {"str": -2, "agl": -1, "int": 2, "hlth": -1}),
    "hopper": Gravity("Hopper", {"str": -1, "int": 1, "hlth": -1}),
    "brick": Gravity("Brick", {"per": 2}),
    "stomper": Gravity("Stomper", {"str": 2, "agl": -1, "hlth": 1}),
}
"""The Gravity Ratings, in the order of the d4."""

ADULT_AGE = 18
DEBT_AGE = 30
BASE_GOLD = 25
RAISE_XP = 12

# The XP and the bonus for each of ranks 1 to 5.
AVERAGE_COSTS = (6, 9, 12, 15, 18)
AVERAGE_BONUSES = (1, 2, 3, 4, 5)
DIFFICULT_COSTS = (12, 18, 24, 30, 36)
DIFFICULT_BONUSES = (1, 3, 5, 7, 9)
TOP_RANK = 5

PSIONIC_INT = 16
"""The least Intellect that may check for psionic potential."""
PSIONIC_ROLL = 19
"""The least face of the d20 that finds potential."""
EXTRA_TALENTS = {12: 1, 13: 1, 14: 2, 15: 2, 16: 3, 17: 3, 18: 4}
"""How many talents each PSI score allows beyond the two free ones."""

TALENT_TABLE = (
    "telepathy",
    "clairsentience",
    "telekinesis",
    "metabolism-control",
    "levitation",
    "empathy",
    "psychometry",
    "precognition",
    "energy-manipulation",
    "mind-shield",
)
"""The talents, in the order of the d10."""

KINDS = (
    Kind(
        "skill",
        "Skill",
        options={"difficulty": {"average": "Average", "difficult": "Difficult"}, "attribute": ATTRIBUTES},
        needs=("difficulty",),
        requires=tuple(ATTRIBUTES),
    ),
    Kind(
        "gear",
        "Gear",
        unit="oz",
        fractional_cost=True,
        bonuses=("hp", "vessel_hp"),
        requires=tuple(ATTRIBUTES),
        extras=("group", "detail", "spends", "restores", "uses"),
        roll_bonuses=("skill:",),
        attack=("skill:",),
    ),
    Kind("talent", "Talent", requires=("psi", *ATTRIBUTES), extras=("spends", "restores")),
)

WAIVABLE = {
    "xp": "The XP budget",
    "raises": "At most two raises",
    "gold": "The gold budget",
    "talents": "The limit on talents",
}

RULINGS = (
    Ruling(
        "core_per",
        "A Neuro-Core's Personality",
        "The book calls the -2 a Floater modifier, which that table lacks, and lists it again as a drawback.",
        default=-2,
        options={-2: "-2, once", -4: "-4, both count", 0: "No penalty"},
    ),
    Ruling(
        "income_after_29",
        "Income after 29",
        "Debt starts at 30. It could come beside each year's income, or replace it.",
        default=True,
        options={True: "Income goes on", False: "Income stops"},
    ),
    Ruling(
        "arrange_rolls",
        "Arranging attribute rolls",
        "The book neither grants nor bans it.",
        default=False,
        options={False: "In the order rolled", True: "Place them freely"},
    ),
    Ruling(
        "free_talents",
        "The two free talents",
        "The book says 2d10 on a list of ten. We read that as one die for each talent.",
        default="roll",
        options={"roll": "Rolled", "choose": "Chosen"},
    ),
    Ruling(
        "attribute_modifier",
        "Attribute modifiers",
        "The book never defines them. A third of the score, rounded down, fits both of the mech's figures.",
        default="third",
        options={"third": "A third (inferred)", "hidden": "Not shown"},
    ),
    Ruling("max_age", "Oldest starting age", "XP grows with age without limit.", default=120, options=range(18, 1001)),
    ACTION_DICE,
)


def read_armor_value(entry: Entry) -> str:
    """Return the armor value in an item's stat line, which the book writes like "AV 6/2", or "" if it has none."""
    found = re.search(r"\bAV:?\s*([0-9]+)\s*/\s*([0-9]+)", entry.detail, re.IGNORECASE)
    return f"{found[1]}/{found[2]}" if found else ""
