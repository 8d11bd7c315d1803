"""The columns that a kind uses, explained for the person who fills them in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rulesets.core import limits
from rulesets.core.entries import Kind
from rulesets.core.game import Game
from rulesets.core.words import join_words, plural

PAIRS = ("bonuses", "requires", "choose")
"""The fields that map names to numbers."""


@dataclass(frozen=True)
class Column:
    name: str
    help: str
    example: str
    needed: bool = False


def columns(game: Game[Any], kind_id: str) -> list[Column]:
    return list(_columns(game, game.kind[kind_id]))


def _columns(game: Game[Any], kind: Kind) -> Iterator[Column]:
    noun = kind.name.lower()
    yield Column("name", "What it is called. A name that the table already has updates that entry.", f"My {noun}", True)
    if kind.unit:
        precision = "with up to four decimals" if kind.fractional_cost else "as a whole number"
        example = "2.5" if kind.fractional_cost else "2"
        yield Column("cost", f"In {plural(kind.unit)}, {precision}. Empty means {kind.default_cost}.", example)
    for name, options in kind.options.items():
        labels = list(options.values())
        yield Column(name, f"{join_words(labels, 'or', len(labels))}.", labels[0], name in kind.needs)
    if "group" in kind.extras:
        yield Column("group", "The heading that it is listed under.", _shipped(game, kind, "group") or "Common")
    if "detail" in kind.extras:
        yield Column("detail", "A short line of figures, such as damage.", _shipped(game, kind, "detail") or "1d6")
    if values := _values(game, kind.bonuses):
        example = ", ".join(f"{label} +{amount}" for amount, label in enumerate(list(values.values())[:2], 1))
        yield Column("bonuses", f"It can add to {join_words(values, 'or', len(values))}.", example)
    if values := _values(game, kind.requires):
        example = ", ".join(f"{label} {amount}" for amount, label in enumerate(list(values.values())[:2], 2))
        yield Column(
            "requires", f"The least that a character needs in {join_words(values, 'or', len(values))}.", example
        )
    if kind.choose:
        families = join_words((f"{family}s" for family in kind.choose), "or")
        yield Column("choose", f"How many {families} of the player's choice get +1.", f"2 {next(iter(kind.choose))}s")
    if "keyterm" in kind.extras:
        yield Column("keyterm", "Yes if the player must name a keyterm for it.", "yes")
    if "follows" in kind.extras:
        yield Column("follows", f"The name or id of the {noun} that comes before it.", _shipped(game, kind, "name"))
    yield Column("text", f"What it does, in up to {limits.ENTRY_TEXT:,} characters.", "A sentence or two.")
    yield Column("id", "Made from the name if empty. Keep it to rename an entry.", f"my-{kind.id}")


def _values(game: Game[Any], keys: tuple[str, ...]) -> Mapping[str, str]:
    """How to speak of each value, to a label that can stand in an example."""
    values = {}
    for key in keys:
        if key.endswith(":"):
            family = game.kind[game.families[key[:-1]]]
            values[f"any {family.name.lower()}"] = _shipped(game, family, "name")
        else:
            values[game.labels[key]] = game.labels[key]
    return values


def _shipped(game: Game[Any], kind: Kind, field: str) -> str:
    return next(filter(None, (getattr(entry, field) for entry in game.shipped[kind.id].values())), "")
