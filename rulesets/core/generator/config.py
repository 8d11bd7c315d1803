"""Reads a game's optional archetypes.json, which tells the generator which choices go well together."""

from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import Game, games
from rulesets.core.questions import Number, Option
from rulesets.core.validation import FrozenModel
from rulesets.core.words import list_choices, quoted

T = TypeVar("T")


class UnknownChoiceError(ValueError):
    """There is no such game, archetype or tier. The message lists those that exist."""


class SharedConfig(FrozenModel):
    """The settings that a game has for all of its characters, and an archetype for its own."""

    likes: tuple[str, ...] = ()
    answers: dict[str, Any] = {}
    lines: dict[str, tuple[str, ...]] = {}
    names: tuple[tuple[str, ...], ...] = ()
    joiner: str = " "
    suggested: dict[str, Any] = {}
    reasons: dict[str, tuple[str, ...]] = {}


class Archetype(SharedConfig):
    id: str
    name: str
    text: str = ""
    concepts: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    wants: tuple[str, ...] = ()


class GeneratorConfig(SharedConfig):
    archetypes: tuple[Archetype, ...] = ()
    tiers: str = ""
    shares: dict[str, float] = {}
    ranges: dict[str, tuple[int, int]] = {}
    most_of_group: dict[str, int] = {}


@cache
def load_config(game: Game[Any]) -> GeneratorConfig:
    return GeneratorConfig.model_validate(game.data("archetypes"))


def archetypes(game: Game[Any]) -> list[Archetype]:
    return list(load_config(game).archetypes)


def find_game(name: str) -> Game[Any]:
    if name not in games():
        raise UnknownChoiceError(f"There is no game {quoted(name)}. Choose {list_choices(games())}.")
    return games()[name]


def find_archetype(game: Game[Any], name: str) -> Archetype:
    return _look_up(game, "archetype", name, {archetype.id: archetype for archetype in archetypes(game)})


def tiers(game: Game[Any]) -> list[Option]:
    """Return the game's tiers. An id is the name as a slug, `chosen` marks the default, and `fills` has answers."""
    key = load_config(game).tiers
    if not key:
        return []
    blank = CharacterData.blank(game.id)
    question = evaluate(blank, evaluate(blank).step_of[key].key).questions[key]
    return [
        replace(option, id="-".join(option.name.lower().split()), fills={key: int(option.id)})
        for option in (question.options if isinstance(question, Number) else ())
    ]


def tier_answers(game: Game[Any], tier: str) -> Answers:
    return _look_up(game, "tier", tier, {option.id: option.fills for option in tiers(game)})


def _look_up(game: Game[Any], what: str, name: str, known: dict[str, T]) -> T:
    if not known:
        raise UnknownChoiceError(f"{game.name} has no {what}s.")
    if name not in known:
        raise UnknownChoiceError(f"{game.name} has no {what} {quoted(name)}. Choose {list_choices(known)}.")
    return known[name]
