"""What a game says of fights, and what hits, conditions and refunds do. Nothing here changes a combatant."""

from typing import Annotated, NamedTuple

from pydantic import Field

from rulesets.core import limits
from rulesets.core.belongings import Label
from rulesets.core.dice import Dice
from rulesets.core.play.dice import Result
from rulesets.core.play.kit import CONDITION, DOWN, BaseKit, Refund
from rulesets.core.play.outcomes import Outcome, change_pool
from rulesets.core.play.state import Effect, PlayError, validate_fields
from rulesets.core.validation import FrozenModel

MOST_CONDITIONS = 10
CONDITION_LETTERS = 40


class FightRules(NamedTuple):
    """What a fight needs to know of a game, apart from any one character."""

    wounds: str = "hp"
    """The key of the pool that takes a hit."""
    wounds_name: str = "Hit points"
    wounds_rise: bool = False
    """That pool counts up from 0."""
    defence: str = "Defence"
    dice: Dice | None = None
    """The dice of a stat block's roll that gives only a bonus."""
    initiative: Dice | None = None
    """Each side adds its bonus to these, and a tie goes to the higher bonus. Without them the GM sets the order."""
    mooks: bool = False
    """The game has foes without a pool, which drop at one hit."""
    npc_tier: str = ""
    """The id of the tier at which NPCs are generated unless the GM picks another."""

    def name_wounds(self, size: int) -> str:
        """Return the usual name of a stat block's first pool. It counts down if it has a size, and otherwise up."""
        if size:
            return f"{self.wounds_name} left" if self.wounds_rise else self.wounds_name
        return self.wounds_name if self.wounds_rise else "Damage taken"


class Condition(FrozenModel):
    condition: Annotated[Label, Field(max_length=CONDITION_LETTERS)]


def take_hit(kit: BaseKit, amount: int, key: str = "") -> Outcome:
    """Damage a pool, or heal it by an amount below 0. Without a key it is the pool that takes hits."""
    pool = kit.pools.get(key) if key else kit.wounds
    if pool is None and not key:
        raise PlayError("It has no pool that takes damage.")
    if pool and kit.is_mook and pool is kit.wounds:
        if pool.full != (amount > 0):
            return Outcome()
        change = change_pool(kit, pool.key, -1 if amount > 0 else limits.AMOUNT)
        return change._replace(text="Drops" if amount > 0 else "Gets up")
    # Damage raises a track, such as stress.
    return change_pool(kit, pool.key if pool else key, amount if pool and pool.track else -amount, awards=True)


def add_condition(kit: BaseKit, name: str) -> Outcome:
    name = validate_fields(Condition, condition=name).condition
    name = DOWN if name.casefold() == DOWN.casefold() else name
    if name.casefold() in map(str.casefold, kit.conditions):
        return Outcome()
    if len(kit.conditions) >= MOST_CONDITIONS:
        raise PlayError(f"Nobody can have more than {MOST_CONDITIONS} conditions at once.")
    return Outcome(f"Now {name}", Effect(marks={CONDITION + name: True}))


def remove_condition(kit: BaseKit, name: str) -> Outcome:
    if name not in kit.conditions:
        return Outcome()
    return Outcome(f"No longer {name}", Effect(marks={CONDITION + name: False}))


def list_refunds(kit: BaseKit, result: Result) -> list[Refund]:
    """Return what a combatant could take for having survived an enemy's roll."""
    if not result.refunds or kit.is_down:
        return []
    return [each for each in kit.refunds if change_pool(kit, each.pool, each.amount).text]


def take_refund(kit: BaseKit, result: Result, key: str) -> Outcome:
    refund = next((each for each in list_refunds(kit, result) if each.pool == key), None)
    if refund is None:
        raise PlayError(f"That is not on offer for surviving {result.label}.")
    change = change_pool(kit, refund.pool, refund.amount)
    return change._replace(text=f"Survived {result.label}: {change.text}")
