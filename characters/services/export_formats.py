"""What an export holds beside the character file. These models are its published JSON Schema."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from django.utils import timezone
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StrictInt,
    ValidationError,
    model_validator,
)

from characters.models import CreationRoll
from rulesets.core import limits
from rulesets.core.belongings import Belongings
from rulesets.core.character import CharacterData
from rulesets.core.entries import ShortText
from rulesets.core.file import UnreadableError, check_document, size_of
from rulesets.core.play.dice import Result
from rulesets.core.play.state import Payment, PlayNotes, PlayState
from rulesets.core.validation import describe_failure

MOST_PAYMENTS = 20_000
MOST_HISTORY = 20_000
"""So many entries of the history fit an export, and as many earlier texts and lines of the log."""
MOST_ROLLS = 5_000
MOST_EARLIER_PICTURES = 11
LONG_LISTS = {
    "dice_log": MOST_ROLLS,
    "history": MOST_HISTORY,
    "earlier_texts": MOST_HISTORY,
    "log": MOST_HISTORY,
    "earlier_pictures": MOST_EARLIER_PICTURES,
}
"""The lists of a record that may outgrow an export, and how many entries of each it holds."""
MOST_ZOOM = 500
ROLL_BYTES = 50_000
LARGEST_TERM = 10**12
EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LATEST = datetime(9000, 1, 1, tzinfo=UTC)
"""Near the ends of the calendar, a change of time zone overflows."""


def _check_date(at: datetime) -> datetime:
    """Return the date, or now if it is later. A GM sees what is dated since a character joined, and no import is."""
    if not EARLIEST <= at < LATEST:
        raise ValueError(f"a date is before {EARLIEST.year} or after {LATEST.year - 1}")
    return min(at, timezone.now())


def _check_result(result: Result) -> Result:
    """Refuse a roll that no page could show. Sorting out its faces raises if they do not fit its dice."""
    numbers = [*result.faces, *(amount for _, amount in result.added), *(each.sign for each in result.dice.groups)]
    if size_of(result.as_json()) > ROLL_BYTES or max(map(abs, numbers)) > LARGEST_TERM:
        raise ValueError("the roll is too large")
    result.dice.sort_out(result.faces)
    return result


Moment = Annotated[AwareDatetime, AfterValidator(_check_date)]
Story = Annotated[str, Field(max_length=limits.STORY)]
Verbatim = Annotated[str, Field(max_length=limits.LINE)]
"""A line that keeps the spaces at its ends."""
Count = Annotated[int, Field(ge=0, le=10**9)]
Model = TypeVar("Model", bound=BaseModel)


class ExportedPayment(Payment):
    at: Moment
    by: ShortText = ""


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

    def encode(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()


class ExportedRoll(ExportModel):
    revision: Count | None = None
    key: Verbatim
    label: ShortText
    faces: Annotated[list[StrictInt], Field(max_length=limits.DICE, fail_fast=True)]
    source: ShortText
    again: bool = False
    at: Moment

    @property
    def imported_source(self) -> CreationRoll.Source:
        """Its source after an import. A file may admit that dice were typed, but not claim that a server threw them."""
        is_typed = self.source in (CreationRoll.Source.TYPED, CreationRoll.Source.IMPORTED_TYPED)
        return CreationRoll.Source.IMPORTED_TYPED if is_typed else CreationRoll.Source.IMPORTED


class ExportedVersion(ExportModel):
    revision: Count
    at: Moment
    began_at: Moment | None = None
    by: ShortText = ""
    event: Story = ""
    topic: Annotated[str, Field(max_length=40)] = ""
    elsewhere: bool = Field(False, description="It is from before the character last joined its campaign.")
    file: dict[str, Any] | None = None
    changes: list[dict[str, Any]] | None = Field(None, description="What makes its file of the next entry's.")


class ExportedText(ExportModel):
    key: Annotated[str, Field(max_length=4 * limits.LINE)]
    only_for: Literal["", "gms", "giver"] = ""
    label: Verbatim
    pieces: list[str | tuple[Count, Count]] = Field(description="Texts, and ranges of this key's next text.")
    removed: Verbatim
    by: ShortText = ""
    at: Moment


class ExportedEvent(ExportModel):
    at: Moment
    by: ShortText = ""
    name: Verbatim = ""
    text: Story = ""
    roll: Annotated[Result, AfterValidator(_check_result)] | None = None
    trade: bool = False
    undone: bool = False


class Crop(ExportModel):
    """The square of a picture that is shown. By default it is the middle of a wide picture or the top of a tall one."""

    model_config = ConfigDict(frozen=True)

    across: int = Field(50, ge=0, le=100, description="0 is at the picture's left edge, and 100 at its right.")
    down: int = Field(0, ge=0, le=100, description="0 is at the picture's top, and 100 at its bottom.")
    zoom: int = Field(100, ge=100, le=MOST_ZOOM, description="At 100 the square is the largest that fits.")


class ExportedPicture(ExportModel):
    picture: bytes = Field(description="In base64.")
    crop: Crop = Crop()


class ExportedProgress(ExportModel):
    """Where the player is in the wizard."""

    step: ShortText = ""
    visited: Annotated[list[ShortText], Field(max_length=2 * limits.ADVANCES)] = []
    archetype: ShortText = ""
    card_answers: dict[str, dict[str, Any]] = {}


class ExportRecord(ExportModel):
    finished: bool = False
    revision: Count = 0
    created_at: Moment | None = None
    changed_at: Moment | None = None
    deleted_at: Moment | None = None
    wizard: ExportedProgress | None = None
    waived: list[ShortText] = Field([], max_length=limits.LINES, description="They count only outside a campaign.")
    portrait: bytes | None = Field(None, description="A picture, in base64.")
    crop: Crop = Crop()
    earlier_pictures: Annotated[list[ExportedPicture], Field(max_length=MOST_EARLIER_PICTURES)] = []
    dice_log: Annotated[list[ExportedRoll], Field(max_length=MOST_ROLLS)] = []
    played: bool = Field(False, description="A draft that has been played is on the GM's screen.")
    play: ExportedPlay = ExportedPlay()
    log: Annotated[list[ExportedEvent], Field(max_length=MOST_HISTORY)] = []
    history: Annotated[list[ExportedVersion], Field(max_length=MOST_HISTORY)] = []
    earlier_texts: Annotated[list[ExportedText], Field(max_length=MOST_HISTORY)] = []
    history_left_out: Count = Field(0, description="Older entries of its lists that had no room.")


class CharacterFile(CharacterData):
    """A Musterbook character: what the player chose and what the dice showed."""

    format: Literal[1, 2]  # type: ignore[assignment]
    schema_url: str | None = Field(None, alias="$schema")
    record: ExportRecord | None = Field(
        None, description="What an export adds. The rules read only its money and gear."
    )


def validate_json(model: type[Model], data: Any, where: str, nesting: int = limits.NESTING) -> Model:
    """Return the data as `model`, or raise `UnreadableError`. `where` names the data in the message."""
    if not isinstance(data, dict):
        raise UnreadableError(f"{where} must be a JSON object, in {{ }}.")
    check_document(data, nesting)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UnreadableError(f"In {where}: {describe_failure(error)}") from error
