"""What an export holds beside the character file. These models are the published JSON Schemas."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictInt, ValidationError, model_validator

from characters.models.fights import MOST_DIGEST_LINES, MOST_ENCOUNTER_NPCS, MOST_ENCOUNTERS, MOST_SESSIONS
from characters.models.seats import MOST_SEATS
from rulesets.core import limits
from rulesets.core.belongings import Belongings
from rulesets.core.character import CharacterData
from rulesets.core.entries import Line, Name
from rulesets.core.file import UnreadableError, check_document
from rulesets.core.play.stat_blocks import MOST_COPIES, BlockStats
from rulesets.core.play.state import Payment, PlayNotes, PlayState
from rulesets.core.validation import describe_failure

MOST_PAYMENTS = 20_000
MOST_HISTORY = 5_000
MOST_ROLLS = 5_000
MOST_CHARACTERS = 5_000
MOST_CAMPAIGNS = 200
MOST_ZOOM = 500
EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LATEST = datetime(9000, 1, 1, tzinfo=UTC)
"""Near the ends of the calendar, a change of time zone overflows."""
Story = Annotated[str, Field(max_length=limits.STORY)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Model = TypeVar("Model", bound=BaseModel)


class ExportedPayment(Payment):
    at: AwareDatetime


class ExportedState(PlayState, Belongings):
    """The pools, money and gear, as differences from the character file."""

    def split(self) -> tuple[PlayState, Belongings]:
        return (
            PlayState(spent=self.spent, marks=self.marks, pools=self.pools),
            Belongings(money=self.money, items=self.items),
        )


class ExportedPlay(PlayNotes):
    state: ExportedState = ExportedState()
    ledger: Annotated[list[ExportedPayment], Field(max_length=MOST_PAYMENTS)] = []

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if sum(entry.amount for entry in self.ledger) != self.state.money:
            raise ValueError("the ledger does not add up to the money")
        return self


class ExportModel(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")


class ExportedRoll(ExportModel):
    key: Name
    label: Line
    faces: Annotated[list[StrictInt], Field(max_length=limits.DICE, fail_fast=True)]
    source: Line
    again: bool = False
    at: AwareDatetime


class ExportedVersion(ExportModel):
    revision: Count
    at: AwareDatetime
    by: Line = ""
    event: Story
    file: dict[str, Any]


class Crop(ExportModel):
    """The square of a picture that is shown. By default it is the middle of a wide picture or the top of a tall one."""

    model_config = ConfigDict(frozen=True)

    across: int = Field(50, ge=0, le=100, description="0 is at the picture's left edge, and 100 at its right.")
    down: int = Field(0, ge=0, le=100, description="0 is at the picture's top, and 100 at its bottom.")
    zoom: int = Field(100, ge=100, le=MOST_ZOOM, description="At 100 the square is the largest that fits.")


class ExportRecord(ExportModel):
    finished: bool = False
    portrait: bytes | None = Field(None, description="A picture, in base64.")
    crop: Crop = Crop()
    dice_log: Annotated[list[ExportedRoll], Field(max_length=MOST_ROLLS)] = []
    play: ExportedPlay = ExportedPlay()
    history: Annotated[list[ExportedVersion], Field(max_length=MOST_HISTORY)] = []
    history_left_out: Count = Field(0, description="Older entries that the file had no room for.")

    @model_validator(mode="after")
    def _has_real_dates(self) -> Self:
        dates = [each.at for log in (self.dice_log, self.history, self.play.ledger) for each in log]
        if not all(EARLIEST <= at < LATEST for at in dates):
            raise ValueError(f"a date is before {EARLIEST.year} or after {LATEST.year - 1}")
        return self


class CharacterFile(CharacterData):
    """A Musterbook character: what the player chose and what the dice showed."""

    schema_url: str | None = Field(None, alias="$schema")
    record: ExportRecord | None = Field(
        None, description="What an export adds. The rules read only its money and gear."
    )


class ExportedSeat(ExportModel):
    file: Name = Field(description="The character's path in the archive.")
    player: Line = ""
    npc: bool = False
    standing: Literal["active", "retired", "dead"] = "active"
    waived: Annotated[list[Line], Field(max_length=limits.LINES)] = []
    gm_notes: Story = ""


class ExportedNotes(ExportModel):
    name: Name
    text: Story


class ExportedBlock(ExportModel):
    stats: BlockStats
    states: dict[Annotated[int, Field(ge=1, le=MOST_COPIES)], PlayState] = Field({}, description="By copy, from 1.")


class ExportedEncounter(ExportModel):
    name: Name
    on_screen: bool = False
    blocks: Annotated[list[ExportedBlock], Field(max_length=MOST_ENCOUNTER_NPCS)] = []
    npcs: list[Name] = Field([], max_length=MOST_ENCOUNTER_NPCS, description="The paths of its NPCs' files.")

    @model_validator(mode="after")
    def _is_small_enough(self) -> Self:
        if sum(block.stats.count for block in self.blocks) + len(self.npcs) > MOST_ENCOUNTER_NPCS:
            raise ValueError(f"an encounter holds at most {MOST_ENCOUNTER_NPCS} NPCs")
        return self


class ExportedDigestLine(ExportModel):
    kind: Literal["award", "loot", "change"]
    name: Line
    text: Story


class ExportedSession(ExportModel):
    number: Annotated[int, Field(ge=1, le=10**9)]
    started_at: Annotated[AwareDatetime, Field(ge=EARLIEST, lt=LATEST)]
    ended_at: Annotated[AwareDatetime, Field(ge=EARLIEST, lt=LATEST)] | None = None
    notes: Story = ""
    gm_notes: Story = ""
    digest: Annotated[list[ExportedDigestLine], Field(max_length=MOST_DIGEST_LINES)] = []


class ExportedCampaign(ExportModel):
    name: Name
    game: Line
    about: Annotated[str, Field(max_length=limits.ENTRY_TEXT)] = ""
    rulings: dict[str, Any] = {}
    start_least: Count | None = None
    start_most: Count | None = None
    custom_entries: bool = True
    barred: Annotated[list[str], Field(max_length=2 * limits.ENTRIES)] = []
    typed_dice: bool = True
    rerolls: Literal["free", "request", "never"] = "request"
    review_spending: bool = False
    themes: Annotated[list[Name], Field(max_length=limits.LINES)] = []
    content: Line = Field("", description="The path of its content pack in the archive.")
    seats: Annotated[list[ExportedSeat], Field(max_length=MOST_SEATS)] = []
    encounters: list[Name] = Field([], max_length=MOST_ENCOUNTERS, description="The path of each one's file.")
    sessions: list[Name] = Field([], max_length=MOST_SESSIONS, description="The path of each one's file.")
    kept_notes: list[ExportedNotes] = Field(
        [], max_length=MOST_CHARACTERS, description="The GM's notes on characters that left."
    )


class Manifest(ExportModel):
    """The content of musterbook.json, which lies at the top of an archive."""

    format: Literal[1]
    user: Line = ""
    characters: Annotated[list[Name], Field(max_length=MOST_CHARACTERS)] = []
    binned: Annotated[list[Name], Field(max_length=MOST_CHARACTERS)] = []
    campaigns: Annotated[list[ExportedCampaign], Field(max_length=MOST_CAMPAIGNS)] = []


def validate_json(model: type[Model], data: Any, where: str) -> Model:
    """Return the data as `model`, or raise `UnreadableError`. `where` names the data in the message."""
    if not isinstance(data, dict):
        raise UnreadableError(f"{where} must be a JSON object, in {{ }}.")
    check_document(data)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UnreadableError(f"In {where}: {describe_failure(error)}") from error
