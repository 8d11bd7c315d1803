"""Lists the columns that a kind uses, explained for the person who fills them in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rulesets.core import limits
from rulesets.core.entries import KEYED_FIELDS, Entry, Kind
from rulesets.core.game import Game
from rulesets.core.words import list_choices, plural

FIELDS = tuple(name for name in Entry.model_fields if name != "source")
PAIR_FIELDS = (*KEYED_FIELDS, "choose")
"""These fields map names to numbers."""


@dataclass(frozen=True)
class ColumnHelp:
    name: str
    help: str
    example: str
    needed: bool = False


def list_columns(game: Game[Any], kind_id: str) -> list[ColumnHelp]:
    return list(_describe_columns(game, game.kind[kind_id]))


def _describe_columns(game: Game[Any], kind: Kind) -> Iterator[ColumnHelp]:
    noun = kind.name.lower()
    about_name = "What it is called. A name that the table already has updates that entry."
    yield ColumnHelp("name", about_name, f"My {noun}", needed=True)
    if kind.unit:
        precision = "with up to four decimals" if kind.fractional_cost else "as a whole number"
        example = "2.5" if kind.fractional_cost else "2"
        yield ColumnHelp("cost", f"In {plural(kind.unit)}, {precision}. Empty means {kind.default_cost}.", example)
    for name, options in kind.options.items():
        labels = list(options.values())
        yield ColumnHelp(name, f"{list_choices(labels)}.", labels[0], name in kind.needs)
    if "group" in kind.extras:
        example = _find_example(game, kind, "group") or "Common"
        yield ColumnHelp("group", "The heading that it is listed under.", example)
    if "detail" in kind.extras:
        example = _find_example(game, kind, "detail") or "1d6"
        yield ColumnHelp("detail", "A short line of figures, such as damage.", example)
    if values := _name_values(game, kind.bonuses):
        example = ", ".join(f"{label} +{amount}" for amount, label in enumerate(list(values.values())[:2], 1))
        yield ColumnHelp("bonuses", f"It can add to {list_choices(values)}.", example)
    if values := _name_values(game, kind.requires):
        example = ", ".join(f"{label} {amount}" for amount, label in enumerate(list(values.values())[:2], 2))
        yield ColumnHelp("requires", f"The least that a character needs in {list_choices(values)}.", example)
    if families := [f"{family}s" for family in kind.choose]:
        help = f"How many {list_choices(families)} of the player's choice get +1."
        yield ColumnHelp("choose", help, f"2 {families[0]}")
    if "keyterm" in kind.extras:
        yield ColumnHelp("keyterm", "Yes if the player must name a keyterm for it.", "yes")
    if "carries" in kind.extras:
        yield ColumnHelp("carries", "The keyterms that it carries, with commas between them.", "fire, light")
    yield from _describe_use_columns(game, kind)
    if game.awards:
        yield ColumnHelp("award_reminder", "Yes if the GM should be shown its text at each award.", "yes")
    if "follows" in kind.extras:
        example = _find_example(game, kind, "name")
        yield ColumnHelp("follows", f"The name or id of the {noun} that comes before it.", example)
    yield ColumnHelp("text", f"What it does, in up to {limits.ENTRY_TEXT:,} characters.", "A sentence or two.")
    yield ColumnHelp("id", "Made from the name if empty. Keep it to rename an entry.", f"my-{kind.id}")


def _describe_use_columns(game: Game[Any], kind: Kind) -> Iterator[ColumnHelp]:
    if pools := [game.labels[key] for key in game.pools]:
        choices = list_choices([*pools, "any pool"])
        if "spends" in kind.extras:
            yield ColumnHelp("spends", f'What one use costs: a number or "all", of {choices}.', f"2 {pools[0]}")
        if "restores" in kind.extras:
            help = f'What one use gives back: a number, dice or "all", of {choices}.'
            yield ColumnHelp("restores", help, f"2d4 {pools[0]}")
    if "uses" in kind.extras:
        yield ColumnHelp("uses", "How many doses, charges or shots one of them holds.", "3")
    if values := _name_values(game, kind.roll_bonuses):
        example = f"{next(iter(values.values()))} +1"
        yield ColumnHelp("roll_bonuses", f"While in use, it can add to rolls of {list_choices(values)}.", example)
    if values := _name_values(game, kind.attack):
        help = f"For a weapon, what is rolled to hit: {list_choices(values)}."
        yield ColumnHelp("attack", help, next(iter(values.values())))


def _name_values(game: Game[Any], keys: tuple[str, ...]) -> Mapping[str, str]:
    """Map the words for each value, such as "any skill", to a label that can stand in an example."""
    values = {}
    for key in keys:
        if key.endswith(":"):
            family = game.kind[game.families[key[:-1]]]
            values[f"any {family.name.lower()}"] = _find_example(game, family, "name")
        else:
            values[game.labels[key]] = game.labels[key]
    return values


def _find_example(game: Game[Any], kind: Kind, field: str) -> str:
    return next(filter(None, (getattr(entry, field) for entry in game.shipped[kind.id].values())), "")
