"""The book's tables and lists, and the game's content kinds and rulings."""

from collections import Counter
from itertools import combinations_with_replacement
from typing import NamedTuple

from rulesets.core.entries import Kind
from rulesets.core.rulings import Ruling

STATS = {"str": "Strength", "dex": "Dexterity", "mnd": "Mind"}
SKILLS = {
    "communication": "Communication",
    "physical": "Physical",
    "subterfuge": "Subterfuge",
    "knowledge": "Knowledge",
    "psionics": "Psionics",
}
TO_HIT = {"melee": "str", "ranged": "dex", "psionic_to_hit": "mnd"}
LABELS = (
    STATS
    | SKILLS
    | {
        "level": "Level",
        "hp": "Hit points",
        "ac": "Armor Class",
        "heroism": "Heroism",
        "melee": "Melee to hit",
        "ranged": "Ranged to hit",
        "psionic_to_hit": "Psionic to hit",
        "damage_bonus": "Damage bonus",
        "psionic_weapon_to_hit": "Psionic weapon to hit",
        "psionic_weapon_damage": "Psionic weapon damage",
        "sneak_damage": "Sneak attack damage",
        "credits_start": "Starting credits",
        "credits_left": "Credits",
    }
)

NUMERIC_POINTS: dict[str, dict[str, int]] = {
    **{f"stat:{stat}": {stat: 1} for stat in STATS},
    "armor": {"ac": 1},
    **{f"skills:{a}+{b}": dict(Counter((a, b))) for a, b in combinations_with_replacement(SKILLS, 2)},
}
"""The race points that are plain bonuses, and so can be reversed as a drawback."""


class SampleRace(NamedTuple):
    name: str
    points: tuple[str, ...]
    drawback: str | None = None
    robot: bool = False


SAMPLE_RACES = {
    "human": SampleRace("Human", ("skills:communication+physical", "skills:subterfuge+knowledge")),
    "altairan": SampleRace("Altairan", ("stat:mnd", "stat:mnd")),
    "ubrai": SampleRace("Ubrai", ("stat:dex", "affinity:vehicle-piloting")),
    "arcturan": SampleRace("Arcturan", ("stat:str", "stat:str")),
    "cetian": SampleRace("Cetian", ("stat:mnd", "ability:water-breathing")),
    "sirian-reptoid": SampleRace("Sirian reptoid", ("stat:str", "armor")),
    "idacharan": SampleRace("Idacharan", ("stat:dex", "skills:physical+knowledge")),
    "carinan-hulk": SampleRace("Carinan Hulk", ("stat:str", "stat:str", "stat:str"), drawback="stat:mnd"),
    "diplomatic-model": SampleRace(
        "Diplomatic model", ("skills:knowledge+knowledge", "skills:communication+communication"), robot=True
    ),
    "combat-bot": SampleRace("Combat bot", ("stat:dex", "skills:physical+physical"), robot=True),
    "repair-bot": SampleRace("Repair bot", ("affinity:vehicle-repair", "affinity:computers"), robot=True),
    "soldier-bot": SampleRace("Soldier bot", ("stat:str", "stat:str"), robot=True),
}

SKILL_BONUS = 3
CLASS_ABILITIES = {
    "combat-bonus": ("Combat Bonus", "+1 to hit and damage; +2 from level 4 and +3 from level 8."),
    "sneak-attack": ("Sneak Attack", "Strike unseen, and your Subterfuge rank adds to the damage."),
    "psionic-abilities": (
        "Psionic Abilities",
        "You can use psionic powers, at 2 HP a use. Others can only resist them.",
    ),
    "psionic-weapons": (
        "Psionic Weapons",
        "An energy blade (2d8) with its own Combat Bonus. In place of an attack, send a missed shot back as a ranged "
        "attack. Do nothing else, and you have +4 AC against ranged attacks.",
    ),
    **{f"skill:{key}": (f"{name} Bonus", f"+{SKILL_BONUS} to {name}.") for key, name in SKILLS.items()},
}
PSIONIC_ABILITIES = ("psionic-abilities", "psionic-weapons", "skill:psionics", "affinity:psionics")
ANY_AFFINITY = "affinity:"
SAMPLE_CLASSES = {
    "soldier": ("Soldier", ("combat-bonus", "skill:physical")),
    "scoundrel": ("Scoundrel", ("sneak-attack", "skill:subterfuge")),
    "expert": ("Expert", ("skill:knowledge", ANY_AFFINITY)),
    "knight": ("Knight", ("psionic-weapons", "psionic-abilities")),
    "gunslinger": ("Gunslinger", ("combat-bonus", "affinity:demolitions")),
    "bounty-hunter": ("Bounty Hunter", ("combat-bonus", "sneak-attack")),
    "agent": ("Agent", ("sneak-attack", "affinity:stealth")),
    "space-wizard": ("Space Wizard", ("skill:psionics", "psionic-abilities")),
}

COMBAT_BONUS_FROM_LEVEL = {1: 1, 4: 2, 8: 3}
STAT_RAISE_LEVELS = (3, 6, 9)


class StartingCredits(NamedTuple):
    """A character starts with `base` + 3d4 × `multiplier` credits."""

    label: str
    base: int
    multiplier: int


USUAL_CREDITS = StartingCredits("Base", 1000, 100)
PSIONIC_CREDITS = StartingCredits("Psionic Weapons", 0, 100)
NOBLE_CREDITS = StartingCredits("Nobility", 2000, 200)

USUAL_DC = 15
"""The chapter's DC for first aid and for restarting a robot."""
SURVIVAL_DC = 20
HEROISM_BONUS = 10
FATAL_SCORE = -5
POWER_COST = {"hp": 2}
"""What one use of a psionic power costs, unless its entry says otherwise."""

_BONUSES = (*STATS, *SKILLS, "hp", "ac", *TO_HIT)
_ROLLED = (*SKILLS, *TO_HIT)
KINDS = (
    Kind("affinity", "Affinity"),
    Kind("ability", "Ability", bonuses=_BONUSES, extras=("spends", "restores")),
    Kind("armor", "Armor", unit="credit|credits", bonuses=_BONUSES, requires=tuple(STATS), roll_bonuses=_ROLLED),
    Kind(
        "gear",
        "Gear",
        unit="credit|credits",
        bonuses=_BONUSES,
        requires=tuple(STATS),
        extras=("group", "detail", "spends", "restores", "uses"),
        roll_bonuses=_ROLLED,
        attack=tuple(TO_HIT),
    ),
    Kind("power", "Psionic power", requires=("level", "psionics", *STATS), extras=("detail", "spends", "restores")),
)

WAIVABLE = {
    "race": "The number of race points",
    "class": "Two class abilities",
    "robot": "Robots take nothing psionic",
    "credits": "The credit budget",
}

RULINGS = (
    Ruling(
        "ac_level",
        "Level in Armor Class",
        "The formula adds your whole level, but the advancement list gives +1 on even levels only.",
        default="full",
        options={"full": "The whole level", "half": "Half, rounded down", "even": "1, and +1 on even levels"},
    ),
    Ruling(
        "psionics_skill_bonus",
        "Skill Bonus in Psionics",
        "The ability's list leaves Psionics out, yet the sample Space Wizard has it.",
        default="with-abilities",
        options={"with-abilities": "With Psionic Abilities", "any": "For anyone", "never": "Never"},
    ),
    Ruling(
        "third_race_point",
        "A third race point for a drawback",
        "The book allows it, and advises against it.",
        default="ask",
        options={"ask": "Ask the GM", "allow": "Allowed", "ban": "Banned"},
    ),
    Ruling(
        "max_level",
        "Highest level",
        "The author expects games to end by level 10, but makes no rule of it.",
        default=10,
        options=range(1, 101),
    ),
)
