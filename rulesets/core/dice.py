"""Dice as people write them: `2d6 + 1d4 - 1`, `2d20kh1`, `4d6dl1`, `d%` and `3d6!`.

Text is read whole or not at all. The notation is read here because a roll is stored as its dice and faces, and is
thrown by the server or typed in, which the dice libraries' own rollers do not allow for.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from rulesets.core import limits
from rulesets.core.words import quoted, signed

MOST_DICE = 100
MOST_SIDES = 1_000
LONGEST_EXPLOSION = 20
"""An exploding die is thrown at most so many times."""
SIGNS = str.maketrans(dict.fromkeys("‐‑‒–—―−﹣－", "-") | {"＋": "+"})
NUMBER = "[0-9]{1,7}"
GROUP = (
    rf"(?P<number>{NUMBER})?\s*d\s*(?P<sides>{NUMBER}|%)\s*(?P<explodes>!)?"
    rf"(?:\s*(?P<select>k[hl]?|d[hl])\s*(?P<count>{NUMBER})?)?\s*(?P<explodes_too>!)?"
)
TERM = re.compile(rf"\s*(?P<sign>[-+])\s*(?:{GROUP}|(?P<constant>{NUMBER}))\s*", re.IGNORECASE)


class DiceError(ValueError):
    """Text cannot be read as dice, or typed faces do not fit them. The message tells the player why."""


class Thrower(Protocol):
    """What gives a die its face, such as a `Random`."""

    def randint(self, least: int, most: int, /) -> int: ...


class DiceGroup(NamedTuple):
    """Dice of one size, which are one term of a roll."""

    number: int
    sides: int
    keep: int = 0
    """Only so many of the highest count or, below 0, of the lowest. With 0 all do."""
    explodes: bool = False
    """A die that shows its highest face is thrown again and added."""
    sign: int = 1

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{'-' if self.sign < 0 else '+'}{self.number}d{self.sides}{'!' * self.explodes}{keep}"

    def throw(self, thrower: Thrower) -> list[list[int]]:
        """Return the faces of each die. It has several only if it exploded."""
        dice = []
        for _ in range(self.number):
            faces = [thrower.randint(1, self.sides)]
            while self.explodes and faces[-1] == self.sides and len(faces) < LONGEST_EXPLOSION:
                faces.append(thrower.randint(1, self.sides))
            dice.append(faces)
        return dice


class Face(NamedTuple):
    """One face that a die showed, and whether the total counts it."""

    shown: int
    counts: bool
    sign: int


class Dice(NamedTuple):
    """A whole roll. Most have one group of dice, which the first fields describe, and `more` holds any others."""

    number: int
    sides: int
    plus: int = 0
    keep: int = 0
    explodes: bool = False
    sign: int = 1
    more: tuple[DiceGroup, ...] = ()

    def __str__(self) -> str:
        return "".join(map(str, self.groups)).removeprefix("+") + (signed(self.plus) if self.plus else "")

    @property
    def groups(self) -> tuple[DiceGroup, ...]:
        return (DiceGroup(self.number, self.sides, self.keep, self.explodes, self.sign), *self.more)

    @classmethod
    def read(cls, text: str) -> "Dice":
        """Read the whole of `text`, or raise `DiceError`."""
        terms = list(_split_terms(text))
        groups = [_read_group(term) for term in terms if term["sides"]]
        if not groups:
            raise _unreadable(text)
        plus = sum(int(term["sign"] + term["constant"]) for term in terms if term["constant"])
        if sum(group.number for group in groups) > MOST_DICE or abs(plus) > limits.COUNT:
            raise _out_of_bounds()
        first, *more = groups
        return cls(first.number, first.sides, plus, first.keep, first.explodes, first.sign, tuple(more))

    def thrown(self, thrower: Thrower) -> list[int]:
        return [face for group in self.groups for die in group.throw(thrower) for face in die]

    def sort_out(self, faces: Iterable[int]) -> list[Face]:
        """Tell of each face that these dice showed whether it counts, and with which sign."""
        known = KnownFaces(faces)
        sorted_out = []
        for group in self.groups:
            dice = group.throw(known)
            ranked = sorted(enumerate(dice), key=lambda pair: sum(pair[1]), reverse=group.keep > 0)
            kept = {index for index, _ in ranked[: abs(group.keep) or None]}
            sorted_out += [Face(face, index in kept, group.sign) for index, die in enumerate(dice) for face in die]
        return sorted_out

    def read_faces(self, text: str) -> list[int]:
        """Read the faces of real dice, typed in the order of the formula, or raise `DiceError`."""
        words = re.split(r"[\s,;+]+", text.strip(" ,;"))
        if not all(re.fullmatch(NUMBER, word) for word in words):
            raise DiceError(f"Type the face of each die, with spaces between them, not {quoted(text)}.")
        faces = self.thrown(KnownFaces(map(int, words)))
        if len(faces) < len(words):
            raise DiceError(f"That is {len(words)} faces, and {self._replace(plus=0)} has {len(faces)}.")
        return faces


class KnownFaces:
    """Stands in for chance, with faces that have been thrown already."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = iter(faces)

    def randint(self, least: int, most: int, /) -> int:
        face = next(self._faces, None)
        if face is None:
            raise DiceError(f"The face of a d{most} is missing. Type each die's face, not their sum.")
        if not least <= face <= most:
            raise DiceError(f"A d{most} cannot show {face}. Type each die's face, without any bonus.")
        return face


def _split_terms(text: str) -> Iterator[re.Match[str]]:
    if len(text) > limits.LINE:
        raise _unreadable(text)
    plain = " ".join(text.translate(SIGNS).split())
    if not plain.startswith(("+", "-")):
        plain = f"+{plain}"
    position = 0
    while position < len(plain):
        if not (term := TERM.match(plain, position)):
            raise _unreadable(text)
        position = term.end()
        yield term


def _read_group(term: re.Match[str]) -> DiceGroup:
    number = int(term["number"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    if number < 1 or not 2 <= sides <= MOST_SIDES:
        raise _out_of_bounds()
    keep = 0
    if select := (term["select"] or "").lower():
        count = int(term["count"] or 1)
        kept = count if select.startswith("k") else number - count
        if not 1 <= kept <= number:
            raise DiceError(f"Of {number}d{sides} you can keep from 1 to {number} dice.")
        keep = -kept if select in ("kl", "dh") else kept
    explodes = bool(term["explodes"] or term["explodes_too"])
    return DiceGroup(number, sides, keep, explodes, -1 if term["sign"] == "-" else 1)


def _unreadable(text: str) -> DiceError:
    given = f", not {quoted(text)}" if text.strip() else ""
    return DiceError(f"Write the dice like d20, 2d6+1d4-1 or 2d20kh1{given}.")


def _out_of_bounds() -> DiceError:
    return DiceError(f"A roll has 1 to {MOST_DICE} dice of 2 to {MOST_SIDES:,} sides, and adds at most {limits.COUNT}.")
