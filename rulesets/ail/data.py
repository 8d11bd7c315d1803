"""The book's tables and lists, and the game's content kinds and rulings."""

from typing import NamedTuple

from rulesets.core.dice import Dice
from rulesets.core.entries import Kind
from rulesets.core.game import SharedList
from rulesets.core.rulings import Ruling

STATS = {"senses": "Senses", "physique": "Physique", "intellect": "Intellect", "aether": "Aether"}
POOLS = {"focus": "Focus", "adrenaline": "Adrenaline", "willpower": "Willpower", "core_aether": "Core Aether"}
POOL_OF = dict(zip(STATS, POOLS, strict=True))
LABELS = (
    STATS
    | POOLS
    | {
        "cp_total": "CP earned",
        "cp_spent": "CP spent",
        "cp_left": "CP left",
        "hero_level": "Hero level",
        "trait_points": "Trait points",
        "quirk_points": "Quirk points",
    }
)


class Tier(NamedTuple):
    """A rank of importance, the least CP that it takes, and all that it gives."""

    cp: int
    name: str
    hero_level: int
    trait_points: int
    quirk_points: int


TIERS = (
    Tier(25, "Mook", 0, 3, 1),
    Tier(50, "Bit Character", 0, 4, 3),
    Tier(75, "Supporting Character", 0, 5, 3),
    Tier(100, "Local Hero", 1, 10, 3),
    Tier(200, "Rising Hero", 2, 15, 3),
    Tier(400, "Famous Hero", 3, 20, 3),
    Tier(600, "Renowned Hero", 4, 25, 3),
    Tier(1000, "Legendary Hero", 5, 30, 3),
)
MOOK = TIERS[0]
LOCAL_HERO = TIERS[3]
MORTAL_LIMIT = 5

# The CP to buy each of levels 0 to 10 from nothing.
STAT_COSTS = (0, 2, 4, 8, 14, 22, 32, 44, 58, 74, 92)
SKILL_COSTS = (0, 1, 2, 4, 7, 11, 16, 22, 29, 37, 46)

TRAINED = Dice(1, 10)
UNTRAINED = Dice(1, 6)
EDGE = 2
"""What one Exploit adds to a roll."""

THEMES = SharedList(
    key="themes",
    title="Themes",
    item="theme",
    response="stance",
    help="What this story is about: a person, an event, an idea. The GM names the first, and each player adds one. "
    "Any bonus for playing to one is the GM's adjustment.",
)

FROM_THE_WIKI = "Book entries here come from other pages and revisions of the game's wiki, and the list is partial."

_BONUSES = (*STATS, *POOLS, "skill:")
_REQUIRES = ("hero_level", *_BONUSES)
_CHOOSE = {"stat": tuple(STATS), "skill": ("skill:",)}
_USE = ("spends", "restores")
KINDS = (
    Kind("skill", "Skill", options={"attribute": STATS}, extras=("group",)),
    *(
        Kind(kind, name, unit, 1, bonuses=_BONUSES, requires=_REQUIRES, choose=_CHOOSE, extras=(*extras, *_USE))
        for kind, name, unit, extras in (
            ("ancestry", "Ancestry", "trait point|trait points", ()),
            ("trait", "Trait", "trait point|trait points", ("group", "keyterm")),
            ("quirk", "Quirk", "quirk point|quirk points", ("keyterm",)),
        )
    ),
    Kind(
        "gear",
        "Equipment",
        bonuses=_BONUSES,
        requires=_REQUIRES,
        extras=("group", "detail", "uses", *_USE),
        roll_bonuses=(*STATS, "skill:"),
        attack=("skill:",),
    ),
)

WAIVABLE = {
    "cp": "The CP budget",
    "mortal": "Only Heroes buy above 5",
    "traits": "The trait point budget",
    "quirks": "The quirk point budget",
    "features": "Three distinguishing features",
}

RULINGS = (
    Ruling(
        "tier_from",
        "What sets the tier",
        "One passage counts the CP that you spent. The list of tiers speaks of the CP that you have.",
        default="spent",
        options={"spent": "CP spent", "budget": "CP held"},
    ),
    Ruling(
        "free_point_prices",
        "Free stat points and later prices",
        "The book keeps the free point out of CP totals, and is silent on what the next raise costs.",
        default="current",
        options={"current": "They raise the price", "ignore": "They leave the price alone"},
    ),
    Ruling(
        "gradual_traits",
        "Trait points between Hero levels",
        "The book allows them early, but does not say when. We hand them out evenly as the CP add up.",
        default=False,
        options={False: "All at each level", True: "Gradually"},
    ),
)
