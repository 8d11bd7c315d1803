"""The game's fixed lists, content kinds and rulings."""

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

_BONUSES = (*STATS, *SKILLS, "hp", "ac", *TO_HIT)
KINDS = (
    Kind("affinity", "Affinity"),
    Kind("ability", "Ability", bonuses=_BONUSES),
    Kind("armor", "Armor", unit="credit|credits", bonuses=_BONUSES, requires=tuple(STATS)),
    Kind("gear", "Gear", unit="credit|credits", bonuses=_BONUSES, requires=tuple(STATS), extras=("group", "detail")),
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
    Ruling("max_level", "Highest level", "10 is a cap by habit, not by rule.", default=10, options=range(1, 101)),
)
