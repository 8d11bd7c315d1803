"""Play state as it travels in an export."""

from typing import Annotated, Self

from django.db import transaction
from pydantic import AwareDatetime, Field, model_validator

from characters.models import Character
from characters.play.models import Act, Play
from characters.play.reading import money_entries, play_of
from rulesets.core.play.state import Notes, Payment, PlayState

MOST_PAYMENTS = 20_000


class Paid(Payment):
    at: AwareDatetime


class SavedPlay(Notes):
    state: PlayState = PlayState()
    ledger: Annotated[list[Paid], Field(max_length=MOST_PAYMENTS)] = []

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if sum(entry.amount for entry in self.ledger) != self.state.money:
            raise ValueError("the ledger does not add up to the money")
        return self


def dump(character: Character) -> SavedPlay:
    with transaction.atomic():
        list(Play.objects.select_for_update().filter(character=character).values("pk"))
        play, entries = play_of(character, notes=True), money_entries(character)
    ledger = [Paid(label=entry.label, amount=entry.amount, at=entry.at) for entry in entries]
    if len(ledger) > MOST_PAYMENTS:
        old, ledger = ledger[: 1 - MOST_PAYMENTS], ledger[1 - MOST_PAYMENTS :]
        ledger.insert(0, Paid(label="Earlier entries", amount=sum(each.amount for each in old), at=old[-1].at))
    return SavedPlay(state=PlayState.model_validate(play.state), notes=play.notes, ledger=ledger)


@transaction.atomic
def load(character: Character, saved: SavedPlay) -> None:
    """Replaces whatever state and log the character had."""
    play, _ = Play.objects.select_for_update().get_or_create(character=character)
    play.state, play.notes, play.version = saved.state.as_json(), saved.notes, play.version + 1
    play.save()
    character.acts.all().delete()
    Act.objects.bulk_create(
        Act(
            character=character,
            token=f"imported {index}",
            name=str(character),
            text=entry.label,
            payment=Payment(label=entry.label, amount=entry.amount).as_json(),
            at=entry.at,
        )
        for index, entry in enumerate(saved.ledger)
    )
