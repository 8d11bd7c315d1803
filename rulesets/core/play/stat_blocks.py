"""An NPC that a GM has typed. It has only the numbers that play needs, and no rule judges them."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from rulesets.core import limits
from rulesets.core.belongings import STORABLE, Label, Remark
from rulesets.core.dice import Dice
from rulesets.core.game import Game
from rulesets.core.play.dice import Roll
from rulesets.core.play.fight import FightRules
from rulesets.core.play.kit import DAMAGE, INITIATIVE, BaseKit, Fact, Pool, Row, Tray
from rulesets.core.play.state import PlayState
from rulesets.core.validation import FrozenModel

MOST_COPIES = 20
MOST_BLOCK_POOLS = 4
MOST_BLOCK_ROLLS = 8
NOTES_LETTERS = 10_000


def _check_dice(text: str) -> str:
    if text:
        Dice.read(text)
    return text


DiceText = Annotated[Remark, AfterValidator(_check_dice)]


class BlockPool(FrozenModel):
    name: Label
    size: Annotated[int, Field(ge=0, le=limits.AMOUNT)] = 0
    """With 0 it counts up from nothing."""


class BlockRoll(FrozenModel):
    name: Label
    dice: DiceText = ""
    damage: DiceText = ""


class BlockStats(FrozenModel):
    """What the GM typed. Each of its `count` copies has pools of its own, and the first pool takes hits."""

    name: Label
    count: Annotated[int, Field(ge=1, le=MOST_COPIES)] = 1
    mook: bool = False
    pools: Annotated[list[BlockPool], Field(min_length=1, max_length=MOST_BLOCK_POOLS)]
    defence: Remark = ""
    initiative: Annotated[int, Field(ge=-limits.COUNT, le=limits.COUNT)] = 0
    rolls: Annotated[list[BlockRoll], Field(max_length=MOST_BLOCK_ROLLS)] = []
    notes: Annotated[str, Field(max_length=NOTES_LETTERS), STORABLE] = ""

    @model_validator(mode="after")
    def _has_distinct_pools(self) -> Self:
        if len({pool.name.casefold() for pool in self.pools}) < len(self.pools):
            raise ValueError("two pools have the same name")
        return self

    @property
    def title(self) -> str:
        return self.name if self.count == 1 else f"{self.name} ×{self.count}"

    def name_copy(self, number: int) -> str:
        return self.name if self.count == 1 else f"{self.name[: limits.LINE - 3]} {number}"


def get_fight_rules(game: Game[Any]) -> FightRules:
    return game.fight or FightRules()


class BlockKit(BaseKit):
    """What one copy of a stat block can do just now."""

    def __init__(self, game: Game[Any], stats: BlockStats, state: PlayState) -> None:
        super().__init__(game, state)
        rules = get_fight_rules(game)
        self.is_mook = stats.mook
        for place, (name, size) in enumerate((pool.name, pool.size) for pool in stats.pools):
            key = f"own:{name.casefold()}" if place else rules.wounds
            spent = state.spent.get(key, 0)
            if stats.mook and not place:
                self.pools[key] = Pool(key, name, 1, spent, harm=True)
            else:
                self.pools[key] = Pool(key, name, size, spent, harm=bool(size and not place), track=not size)
                self.pools[key].own = bool(place)
        if stats.defence:
            self.facts.append(Fact(rules.defence, stats.defence))
        if rules.initiative:
            terms = (("", stats.initiative),) if stats.initiative else ()
            self.initiative = Roll(INITIATIVE, "Initiative", rules.initiative, terms, tags=(INITIATIVE,))
        self.trays.append(Tray("rolls", "Rolls", rows=[_build_row(*each) for each in enumerate(stats.rolls)]))


def _build_row(place: int, typed: BlockRoll) -> Row:
    rolls = []
    if typed.dice:
        rolls.append(Roll(f"roll:{place}", typed.name, Dice.read(typed.dice)))
    if typed.damage:
        rolls.append(Roll(f"damage:{place}", f"{typed.name} damage", Dice.read(typed.damage), (), "Damage", (DAMAGE,)))
    return Row(typed.name, rolls)
