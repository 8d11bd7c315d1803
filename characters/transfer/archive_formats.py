"""The files of an archive. A character is named by the path of its export, and a stat block by a key of its own."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from characters.models.fights import MOST_DIGEST_LINES, MOST_ENCOUNTER_NPCS, MOST_ENCOUNTERS, MOST_SESSIONS
from characters.models.seats import MOST_SEATS
from characters.services.export_formats import Count, ExportedEvent, ExportedRoll, ExportModel, Moment, Story, Verbatim
from characters.services.turn_order import MOST_IN_ORDER
from rulesets.core import limits
from rulesets.core.belongings import Belongings
from rulesets.core.entries import Name, ShortText
from rulesets.core.play.stat_blocks import MOST_COPIES, BlockStats
from rulesets.core.play.state import PlayState

MANIFEST = "musterbook.json"
SETTINGS = (
    "name",
    "about",
    "rulings",
    "start_least",
    "start_most",
    "custom_entries",
    "barred",
    "typed_dice",
    "rerolls",
    "review_spending",
)
"""A campaign has these fields just as an `ExportedCampaign` does."""
Score = Annotated[int, Field(ge=-(10**9), le=10**9)]


class ExportedSeatRecord(ExportModel):
    file: Name = Field(description="The character's path in the archive.")
    standing: Literal["active", "retired", "dead"] = "active"
    brought_advances: Count = 0
    away_advances: Annotated[list[Count], Field(max_length=limits.ADVANCES)] = []
    brought_dice: Annotated[list[Literal["rolled", "typed", "rerolled"]], Field(max_length=3)] = []
    brought_belongings: bool = False
    waived: Annotated[list[ShortText], Field(max_length=limits.LINES)] = []
    consents: dict[str, bool] = {}
    rerolls: dict[str, Literal["asked", "granted", "refused"]] = {}


class ExportedSeat(ExportedSeatRecord):
    player: ShortText = ""
    npc: bool = False
    binned: bool = False
    gm_notes: Story = ""
    review: Literal["", "submitted", "returned"] = ""
    comment: Story = ""
    approved_file: dict[str, Any] | None = None
    approved_revision: Count | None = None
    seen_file: dict[str, Any] | None = None


class ExportedFormerSeat(ExportedSeatRecord):
    revision: Count
    left_with: dict[str, Any] = Field(description="Its character file when it left.")
    belongings: Belongings = Belongings()


class ExportedNotes(ExportModel):
    name: Name
    text: Story
    file: ShortText = Field("", description="The character's path, if it is in the archive.")


class ExportedCampaignRoll(ExportedRoll):
    file: ShortText = Field("", description="The character's path, if it is in the archive.")
    character_name: Verbatim = ""
    player: ShortText = ""
    outside: bool = False
    has_left: bool = False


class ExportedCampaignEvent(ExportedEvent):
    number: Count
    who: ShortText = Field("", description="The character's path or the stat block's key, if it is in the archive.")
    block_number: Annotated[int, Field(ge=0, le=MOST_COPIES)] = 0
    answers: Count | None = Field(None, description="The number of the roll that caused it.")
    secret: bool = False
    from_screen: bool = False


class ExportedSeats(ExportModel):
    """A part of a campaign's seats. Lists that may be long are split over files, so that each takes little memory."""

    seats: Annotated[list[ExportedSeat], Field(max_length=MOST_SEATS)] = []


class ExportedLogs(ExportModel):
    """A part of what a campaign remembers, oldest first."""

    kept_notes: list[ExportedNotes] = Field([], description="The GM's notes on characters that left.")
    former_seats: list[ExportedFormerSeat] = []
    creation_dice: list[ExportedCampaignRoll] = []
    events: list[ExportedCampaignEvent] = []


class ExportedBlock(ExportModel):
    key: ShortText = ""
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


class ExportedPlace(ExportModel):
    who: Name = Field(description="A character's path or a stat block's key.")
    score: tuple[Score, Score] | None = None


class ExportedFight(ExportModel):
    token: Annotated[str, Field(min_length=1, max_length=16)]
    round: Annotated[int, Field(ge=1, le=10**9)]
    order: Annotated[list[ExportedPlace], Field(max_length=MOST_IN_ORDER)]
    turn: ShortText = ""


class ExportedDigestLine(ExportModel):
    kind: Literal["award", "loot", "change"]
    name: ShortText
    text: Story
    player: ShortText = Field("", description="Who may read it beside the GMs.")


class ExportedSession(ExportModel):
    number: Annotated[int, Field(ge=1, le=10**9)]
    started_at: Moment
    ended_at: Moment | None = None
    notes: Story = ""
    gm_notes: Story = ""
    digest: Annotated[list[ExportedDigestLine], Field(max_length=MOST_DIGEST_LINES)] = []


class ExportedCampaign(ExportedSeats):
    name: Name
    game: ShortText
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
    theme_players: dict[Name, ShortText] = Field({}, description="Who named each theme that is not the GM's.")
    content: ShortText = Field("", description="The path of its content pack in the archive.")
    seat_files: list[Name] = Field([], description="The paths of files that hold more `seats`.")
    logs: list[Name] = Field([], description="The paths of the files of its logs, in order.")
    encounters: list[Name] = Field([], max_length=MOST_ENCOUNTERS, description="The path of each one's file.")
    sessions: list[Name] = Field([], max_length=MOST_SESSIONS, description="The path of each one's file.")
    fight: ExportedFight | None = None
    kept_notes: list[ExportedNotes] = Field([], description="Format 1 has these here, and not in the logs.")


class Manifest(ExportModel):
    """The content of musterbook.json, which lies at the top of an archive."""

    format: Literal[1, 2]
    user: ShortText = ""
    characters: list[Name] = []
    binned: list[Name] = []
    overflow: dict[Name, list[Name]] = Field(
        {}, description="By a character's path, the files of the entries that its export had no room for, newest first."
    )
    campaigns: list[ExportedCampaign] = []
