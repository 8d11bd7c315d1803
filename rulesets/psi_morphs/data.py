"""The book's tables and lists, and the game's content kinds and rulings."""

from rulesets.core.entries import Kind
from rulesets.core.rulings import ACTION_DICE, Ruling

ATTRIBUTES = {
    "agility": "Agility",
    "dexterity": "Dexterity",
    "resilience": "Resilience",
    "strength": "Strength",
    "intelligence": "Intelligence",
    "willpower": "Willpower",
}
MAIN_GROUPS = {"combat": "Combat", "negotiating": "Negotiating", "psi_atom": "Psi Atom", "psi_energy": "Psi Energy"}
MISC_GROUPS = {"misc_mental": "Misc Mental", "misc_physical": "Misc Physical"}
GROUPS = MAIN_GROUPS | MISC_GROUPS
ISPS = {"isp_general": "General ISPs"} | {f"isp_{group}": f"{name} ISPs" for group, name in GROUPS.items()}
POOLS = {"hp": "Hit points", "pa_fp": "Psi Atom FP", "pe_fp": "Psi Energy FP"} | ISPS
LABELS = ATTRIBUTES | GROUPS | POOLS | {"bonus_sciences": "Bonus sciences"}

HP_THRESHOLDS = {"resilience": 1, "strength": 3, "willpower": 5}
"""Each point of these attributes above its threshold gives a hit point."""

DETAILS = {
    "real_name": "Real name",
    "personality": "Personality",
    "age": "Age",
    "gender": "Gender",
    "height": "Height",
    "weight": "Weight",
}

_FORM = (*ATTRIBUTES, *POOLS, "bonus_sciences")
_NEEDS = (*ATTRIBUTES, *GROUPS)
KINDS = (
    Kind("species", "Species", bonuses=_FORM, choose={"attribute": tuple(ATTRIBUTES)}),
    Kind("body", "Body", bonuses=_FORM, choose={"attribute": tuple(ATTRIBUTES)}),
    Kind(
        "science",
        "Science",
        options={"group": GROUPS, "difficulty": {"basic": "Basic", "advanced": "Advanced"}},
        needs=("group",),
        bonuses=tuple(POOLS),
        requires=_NEEDS,
        extras=("keyterm", "carries", "follows", "spends", "restores"),
    ),
    Kind(
        "gear",
        "Equipment",
        bonuses=(*ATTRIBUTES, *POOLS),
        requires=_NEEDS,
        extras=("group", "detail", "uses", "spends", "restores"),
        roll_bonuses=_NEEDS,
    ),
)

WAIVABLE = {
    "points": "The total of attribute points",
    "doubling": "The doubling limit",
    "ranks": "The numbers of skill ranks",
    "sciences": "The number and groups of sciences",
    "basic": "Basic sciences only",
}

RULINGS = (
    Ruling(
        "misc_sciences",
        "Sciences for miscellaneous ranks",
        "The wording could give a science for each miscellaneous rank, but the book's example takes none.",
        default=False,
        options={False: "None", True: "One for each rank"},
    ),
    Ruling(
        "science_order",
        "A science's I before its II",
        "The book's example takes them in order, but no rule asks for it.",
        default="notice",
        options={"notice": "Only point it out", "required": "Required"},
    ),
    Ruling(
        "attribute_points",
        "Attribute points",
        "The book gives 20. Any other number is a house rule.",
        default=20,
        options=range(6, 201),
    ),
    ACTION_DICE,
)
