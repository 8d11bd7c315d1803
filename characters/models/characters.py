"""A character, and the dice, portrait and history that belong to it."""

import uuid
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from characters.common.changes import apply_changes
from characters.models.fields import OrderedJSONField
from rulesets.core import limits
from rulesets.core.belongings import NO_BELONGINGS, Belongings
from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate, place_under
from rulesets.core.game import Game, games

if TYPE_CHECKING:
    from characters.models.seats import Seat


def mark_imported(name: str) -> str:
    """Return a person's name as an import gave it. Nothing on this server vouches for it."""
    return f"{name} (imported)" if name else "Imported"


class Character(models.Model):
    """A saved character. Only `characters.services.saving` changes the file."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="characters")
    file = OrderedJSONField()
    revision = models.PositiveIntegerField(default=0)
    belongings = OrderedJSONField(default=dict, help_text="The money and gear of play. They make no new revision.")
    # Copied from the file on each write, so that lists can be searched without opening it.
    game_id = models.CharField(max_length=limits.LINE)
    name = models.CharField(max_length=limits.LINE, blank=True)

    undo = OrderedJSONField(default=list)
    step = models.CharField(max_length=limits.LINE, blank=True, help_text="Where the wizard resumes.")
    sitting = models.CharField(
        max_length=100,
        blank=True,
        help_text="Who is editing what, and since when, while edits extend one history entry.",
    )
    card_answers = models.JSONField(default=dict, help_text="What the player had added to each sample card.")
    visited = models.JSONField(default=list)
    archetype = models.CharField(
        max_length=limits.LINE, blank=True, help_text="The id of the archetype whose picks the wizard suggests."
    )
    imported_waivers = models.JSONField(
        default=list, help_text="The rules that were waived where it came from. They count only outside a campaign."
    )

    portrait_tag = models.CharField(max_length=16, blank=True, help_text="Changes with the portrait; empty if none.")
    share_token = models.CharField(max_length=32, unique=True, null=True, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["owner", "deleted_at", "-changed_at"])]

    def __str__(self) -> str:
        return self.name or "Unnamed"

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])

    def set_deleted(self, *, deleted: bool) -> None:
        """Put the character in the bin, or take it out."""
        self.deleted_at = timezone.now() if deleted else None
        self.save(update_fields=["deleted_at"])
        self.give_npc_to_gm()

    def give_npc_to_gm(self) -> None:
        """Make an NPC its campaign's GM's, whichever co-GM made it. Any other character keeps its owner."""
        seat = self.current_seat
        if seat is None or not seat.npc:
            return
        gm = seat.campaign.members.select_related("user").get(role="owner").user
        if self.owner_id != gm.pk:
            self.owner = gm
            self.share_token = None
            self.save(update_fields=["owner", "share_token"])

    @property
    def portrait_url(self) -> str:
        return f"{reverse('portrait', args=[self.pk])}?{self.portrait_tag}" if self.portrait_tag else ""

    @property
    def game(self) -> Game[Any]:
        return games()[self.game_id]

    @property
    def current_seat(self) -> "Seat | None":
        """Its seat, or None outside a campaign, where `seat` would raise."""
        if self._state.adding and not Character.seat.is_cached(self):
            return None  # It has an id before it is saved, so `seat` would ask the database.
        return getattr(self, "seat", None)

    @property
    def campaign_rules(self) -> CampaignRules:
        seat = self.current_seat
        if seat:
            return seat.build_rules(seat.campaign)
        return CampaignRules(waived=frozenset(self.imported_waivers)) if self.imported_waivers else NO_CAMPAIGN

    @property
    def player(self) -> str:
        """Who plays it. That is its owner, unless it came with a campaign and has yet to be handed back."""
        seat = self.current_seat
        return mark_imported(seat.awaited_player) if seat and seat.awaited_player else str(self.owner)

    @cached_property
    def document(self) -> CharacterData:
        """The parsed file, under the rules of its campaign and with its belongings."""
        return self.put_in_place(CharacterData.model_validate(self.file))

    def put_in_place(self, document: CharacterData) -> CharacterData:
        """Return any file as it would be judged if it were this character's."""
        belongings = Belongings.model_validate(self.belongings) if self.belongings else NO_BELONGINGS
        return place_under(document, self.campaign_rules).with_belongings(belongings)

    def forget_evaluation(self) -> None:
        for name in ("document", "evaluation"):
            vars(self).pop(name, None)

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self.document)

    @cached_property
    def logged_rolls(self) -> list["CreationRoll"]:
        """Its creation rolls, read once. Saving adds those that it logs."""
        return list(self.creation_rolls.all())

    @property
    def is_finished(self) -> bool:
        """Whether it is finished. An edit that breaks a rule makes it a draft again until that is fixed."""
        return self.finished_at is not None and self.evaluation.playable

    @property
    def is_blank(self) -> bool:
        """Whether nothing has been chosen, written or rolled for it, apart from where it starts."""
        start = {self.game.start.key} if self.game.start else set()
        return not (self.document.choices.keys() - start or self.document.dice or self.portrait_tag)

    @property
    def status(self) -> str:
        return "Finished" if self.is_finished else "Needs fixing" if self.finished_at else "Draft"


class CreationRoll(models.Model):
    """One roll of dice that entered a character's file. Rows are only ever added."""

    class Source(models.TextChoices):
        SERVER = "server", "Rolled here"
        TYPED = "typed", "Typed in"
        IMPORTED = "imported", "Imported"
        IMPORTED_TYPED = "imported-typed", "Typed in (imported)"

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="creation_rolls")
    revision = models.PositiveIntegerField()
    key = models.CharField(max_length=limits.LINE)
    label = models.CharField(max_length=limits.LINE)
    faces = models.JSONField()
    source = models.CharField(max_length=16, choices=Source)
    again = models.BooleanField(default=False, help_text="It replaced the earlier faces rather than adding to them.")
    at = models.DateTimeField()

    class Meta:
        db_table = "characters_throw"
        ordering = ["revision", "id"]
        constraints = [models.UniqueConstraint(fields=["character", "revision", "key"], name="one_throw_a_write")]

    def __str__(self) -> str:
        return f"{self.label}: {self.faces}"


class Portrait(models.Model):
    """A picture with its crop. Neither ever changes, and `Character.portrait_tag` names the current portrait."""

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="portraits")
    tag = models.CharField(max_length=16)
    crop = models.JSONField(default=dict, help_text="The fields of a `Crop` that differ from the default.")
    used_at = models.DateTimeField(help_text="When it last became the current portrait.")
    jpeg = models.BinaryField(help_text="The whole picture.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "tag"], name="one_portrait_a_tag")]

    def __str__(self) -> str:
        return f"Portrait of {self.character_id}"


class AuthoredRow(models.Model):
    """Something that a person did, on this server or on the one that it was imported from."""

    by = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.SET_NULL, null=True, related_name="+")
    imported = models.BooleanField(default=False, help_text="It came from a file, which anybody may have written.")
    imported_by = models.CharField(max_length=limits.LINE, blank=True, help_text="Who did it, as that file says.")

    class Meta:
        abstract = True

    @property
    def author(self) -> str:
        """Who did it, as a page shows that. It is empty if their account is gone."""
        return mark_imported(self.imported_by) if self.imported else self.author_name

    @property
    def author_name(self) -> str:
        return self.imported_by if self.imported else str(self.by or "")


class CharacterVersion(AuthoredRow):
    """One entry in a character's history, with the file as it then stood.

    The newest entries hold their `file`. Older ones hold only the `changes` that make it of the next newer one's, so
    only the newest may be changed or deleted.
    """

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="versions")
    revision = models.PositiveIntegerField()
    file = OrderedJSONField(null=True)
    changes = OrderedJSONField(null=True)
    event = models.TextField(blank=True, help_text="What happened, where that is more than an edit.")
    topic = models.CharField(max_length=40, blank=True, help_text="Edits on one topic in one sitting are one entry.")
    campaign = models.UUIDField(null=True, blank=True, help_text="Where the character was then. It may be gone by now.")
    began_at = models.DateTimeField()
    at = models.DateTimeField()

    class Meta:
        app_label = "history"
        db_table = "history_version"
        ordering = ["revision", "id"]
        indexes = [models.Index(fields=["character", "revision"])]

    def __str__(self) -> str:
        return self.event or f"Revision {self.revision}"

    def read_file(self) -> dict[str, Any]:
        """Return the file as it stood, however it is stored."""
        if self.file is not None:
            return dict(self.file)
        newer = CharacterVersion.objects.filter(character=self.character_id, id__gte=self.pk)
        return next(file for pk, file in read_version_files(newer) if pk == self.pk)


def read_version_files(versions: models.QuerySet[CharacterVersion]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the id and the file of a character's versions, newest first. None may be missing up to its newest."""
    file: dict[str, Any] = {}
    for pk, whole, changes in versions.order_by("-id").values_list("id", "file", "changes").iterator(200):
        file = apply_changes(file, changes or ()) if whole is None else whole
        yield pk, file


class EarlierText(AuthoredRow):
    """A text as it stood before a save took something out of it.

    The text is its `pieces` joined. A piece is a string, or the start and end of a passage of the key's next newer
    text, so that a long story is not stored again for each correction.
    """

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="earlier_texts")
    key = models.TextField()
    label = models.CharField(max_length=limits.LINE)
    pieces = OrderedJSONField()
    removed = models.CharField(max_length=limits.LINE, help_text="The beginning of what the save took out.")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.label
