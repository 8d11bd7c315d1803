"""The games, their content, and the two services that need no saved character."""

from random import Random
from typing import Any

from django.http import Http404, HttpRequest
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict, Field

from characters.api.schemas import FILE_BODY, Paging, VerdictOut, list_of, read_file_body, responses
from characters.common.errors import Refused
from characters.services import rates
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import Game, games
from rulesets.core.generator import archetypes, generate, tier_answers, tiers
from rulesets.core.words import join_words, quoted

router = Router(tags=["Games"])


class RulingOut(BaseModel):
    key: str
    label: str
    why: str
    default: bool | int | str
    allowed: str


class GameOut(BaseModel):
    id: str
    name: str
    credit: str
    values: dict[str, str] = Field(description="Value key to name.")
    pools: list[str] = Field(description="The value keys that an entry can spend from or restore.")
    kinds: list[str]
    rulings: list[RulingOut]
    awards: list[str] = Field(description="The numbers that an advance can award.")
    archetypes: list[str]
    tiers: list[str]


class RandomIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    seed: int | None = Field(None, description="The same seed gives the same character.")
    archetype: str | None = Field(None, max_length=limits.LINE)
    tier: str | None = Field(None, max_length=limits.LINE)
    level: int | None = Field(None, ge=1, le=limits.COUNT)


NO_OPTIONS = RandomIn.model_validate({})


def _get_game(game_id: str) -> Game[Any]:
    if game_id not in games():
        raise Http404
    return games()[game_id]


def _describe_game(game: Game[Any]) -> GameOut:
    return GameOut(
        id=game.id,
        name=game.name,
        credit=game.credit,
        values=dict(game.labels),
        pools=list(game.pools),
        kinds=list(game.kind),
        rulings=[RulingOut.model_validate(ruling, from_attributes=True) for ruling in game.ruling.values()],
        awards=list(game.awards),
        archetypes=[each.id for each in archetypes(game)],
        tiers=[each.id for each in tiers(game)],
    )


@router.get("/games", response=responses(list_of(GameOut, _describe_game)), summary="List the games")
@paginate(Paging)
def list_games(request: HttpRequest) -> Any:
    return list(games().values())


@router.get("/games/{game}", response=responses(GameOut, 404), summary="Read a game")
def read_game(request: HttpRequest, game: str) -> Any:
    return _describe_game(_get_game(game))


@router.get(
    "/games/{game}/content",
    response=responses(list[Entry], 404),
    exclude_defaults=True,
    summary="List a game's Book and Starter entries",
)
@paginate(Paging)
def list_content(request: HttpRequest, game: str, kind: str = "") -> Any:
    shipped = _get_game(game).shipped
    if kind and kind not in shipped:
        raise Refused(f"kind must be {join_words(shipped, 'or')}, not {quoted(kind)}.")
    return [entry for name, of_kind in shipped.items() if kind in ("", name) for entry in of_kind.values()]


@router.post(
    "/games/{game}/random",
    response=responses(CharacterData, 404, 429),
    exclude_defaults=True,
    summary="Make a random character file, without saving it",
)
def generate_character(request: HttpRequest, game: str, options: RandomIn = NO_OPTIONS) -> Any:
    found = _get_game(game)
    rates.require(request, "generate")
    answers = tier_answers(found, options.tier) if options.tier else None
    return generate(found.id, Random(options.seed), archetype=options.archetype, answers=answers, level=options.level)


@router.post("/check", response=responses(VerdictOut), openapi_extra=FILE_BODY, summary="Judge a character file")
def check_character(request: HttpRequest) -> Any:
    """The verdict is the same as that of `musterbook check --json`."""
    return evaluate(from_json(read_file_body(request))).as_json()
