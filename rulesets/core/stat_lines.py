"""Finds the dice in an item's stat line, such as "9mm, 2d6" or "heals 2d4", and tells what they are for."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from rulesets.core.dice import SIGNS, Dice, DiceError

SEPARATOR = re.compile(r"[,;·()\[\]]|\.(?![0-9])")
DIE = r"(?<![^\W\d])(?:[0-9]+\s*)?d\s*(?:[0-9]+|%)"
NOTATION = re.compile(rf"{DIE}(?:[-+\s!0-9%]|(?:k[hl]?|d[hl]?)(?![a-z]))*", re.IGNORECASE)
HEALING = {"heal", "heals", "healing", "healed", "restores", "regain", "regains", "recovers", "cures"}
DAMAGE = {"damage", "dmg"}
WOUNDS = {"hp", "hit", "health", "point", "points", "damage", "wounds", "of", "you", "a", "use"}
"""With any other word, such as "Heroism", what is healed is not hit points."""
NO_DAMAGE = {
    *("seconds", "minutes", "hours", "days", "weeks", "rounds", "turns", "m", "meters", "metres", "feet", "ft"),
    *("uses", "doses", "charges", "shots", "targets", "credits", "oz", "bonus", "penalty", "temporary", "to", "on"),
}
"""Dice that come before one of these count something else."""
ARITHMETIC = re.compile(
    rf"[+*/×]|(?<![a-z])-|-(?![a-z])|\b(plus|minus|times|per|each|half|halved|doubled?)\b|\bx\s*[0-9]|\bx$|{DIE}",
    re.IGNORECASE,
)
LOOSE_TERM = re.compile(r"[-+x×*]\s*[0-9]+", re.IGNORECASE)


class StatedDice(NamedTuple):
    """One part of a stat line that mentions dice."""

    text: str
    dice: Dice | None
    """It is None if they cannot be read whole, such as "2d6+STR" or "1d4 per level"."""
    purpose: Literal["damage", "healing", "other"] = "other"


@lru_cache(maxsize=4096)
def read_stat_line(line: str, *, is_weapon: bool = False) -> tuple[StatedDice, ...]:
    """Return each part of a stat line that mentions dice."""
    parts = [part.strip() for part in SEPARATOR.split(line.translate(SIGNS)) if part.strip()]
    stated = []
    for part, following in pairwise([*parts, ""]):
        if not (notation := NOTATION.search(part)):
            continue
        # In "2d6 (+2)", the +2 may belong to the dice or to the roll to hit.
        is_unclear = LOOSE_TERM.fullmatch(following)
        stated.append(StatedDice(f"{part} {following}", None) if is_unclear else _read_part(part, notation, is_weapon))
    return tuple(stated)


def _read_part(part: str, notation: re.Match[str], is_weapon: bool) -> StatedDice:
    before = part[: notation.start()].rstrip(": ").casefold()
    after = part[notation.end() :].casefold()
    is_cut = bool(after and notation[0][-1].isalnum()) or bool(before and not before[-1].isalnum())
    if is_cut or ARITHMETIC.search(before) or ARITHMETIC.search(after):
        return StatedDice(part, None)
    try:
        dice = Dice.read(notation[0])
    except DiceError:
        return StatedDice(part, None)
    words = set(f"{before} {after}".split())
    if words & HEALING:
        return StatedDice(part, dice, "healing" if words <= HEALING | WOUNDS else "other")
    # A word before the dice is mostly a verb, as in "adds 1d4", unless it is a calibre.
    is_damage = is_weapon or not before or before[0].isdigit() or bool(words & DAMAGE)
    return StatedDice(part, dice, "damage" if is_damage and after.partition(" ")[0] not in NO_DAMAGE else "other")
