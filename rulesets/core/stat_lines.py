"""Finds the dice in an item's stat line, such as "9mm, 2d6" or "heals 2d4", and tells what they are for."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from rulesets.core.dice import SIGNS, Dice, DiceError

SEPARATOR = re.compile(r"[,;·()\[\]]|\.(?![0-9])")
DIE = r"(?<![^\W\d])[0-9]*d(?:[0-9]+|%)"
NOTATION = re.compile(rf"{DIE}(?:[-+\s!0-9%]|(?:k[hl]?|d[hl]?)(?![a-z]))*", re.IGNORECASE)
HEALING = {"heal", "heals", "healing", "healed", "restores", "regain", "regains", "recovers"}
DAMAGE = {"damage", "dmg"}
KINDS_OF_DAMAGE = {
    *("acid", "ballistic", "blunt", "bludgeoning", "cold", "electric", "energy", "explosive", "fire", "force", "heat"),
    *("impact", "kinetic", "laser", "lightning", "melee", "piercing", "plasma", "poison", "psychic", "radiation"),
    *("ranged", "shock", "slashing", "sonic", "stun"),
}
ARITHMETIC = {"plus", "minus", "times", "x", "per", "each", "and", "or", "half", "double", "halved", "doubled"}


class StatedDice(NamedTuple):
    text: str
    dice: Dice | None
    """It is None if they cannot be read whole, such as "2d6+STR" or "1d4 per level"."""
    purpose: Literal["damage", "healing", "other"] = "other"


@lru_cache(maxsize=4096)
def read_stat_line(line: str, *, is_weapon: bool = False) -> tuple[StatedDice, ...]:
    """Return each part of a stat line that mentions dice. Words beside a weapon's dice do not make them any other's."""
    parts = (part.strip() for part in SEPARATOR.split(line.translate(SIGNS)))
    return tuple(_read_part(part, found, is_weapon) for part in parts if (found := NOTATION.search(part)))


def _read_part(part: str, notation: re.Match[str], is_weapon: bool) -> StatedDice:
    before = part[: notation.start()].rstrip(": ")
    after = part[notation.end() :]
    words = set(f"{before} {after}".casefold().split())
    is_cut = bool(after and notation[0][-1].isalnum()) or bool(before and not before[-1].isalnum())
    if is_cut or re.search(r"[^\w\s]|[0-9]", after) or words & ARITHMETIC:
        return StatedDice(part, None)
    try:
        dice = Dice.read(notation[0])
    except DiceError:
        return StatedDice(part, None)
    if words & HEALING:
        return StatedDice(part, dice, "healing")
    is_damage = words <= KINDS_OF_DAMAGE or bool(words & DAMAGE) or (is_weapon and not after)
    return StatedDice(part, dice, "damage" if is_damage else "other")
