"""Everything that can be done to one character in play. Pages and the API share it.

Each function takes the `Access` of someone trusted and a token, and raises `Refused` if it does nothing. Sent again
under the same token, it returns the act that it made the first time.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import takewhile
from typing import Any

from django.db import transaction

from characters.access import Access
from characters.dice import CHANCE
from characters.digests import digest
from characters.play.models import Act, Play
from characters.play.reading import acts_of, kit_of, undoable
from characters.refusal import Refused, Stale
from rulesets.core import limits
from rulesets.core.play import outcomes
from rulesets.core.play.kit import Kit
from rulesets.core.play.outcomes import NOTHING, Outcome
from rulesets.core.play.state import Disallowed, Effect, Notes, checked


class Clash(Stale):
    def __init__(self, theirs: str) -> None:
        super().__init__("These notes were changed elsewhere.")
        self.theirs = theirs


def change_pool(access: Access, token: str, key: str, amount: int, **columns: bool) -> Act | None:
    """None if it was full already."""
    return _perform(access, token, lambda kit: outcomes.change_pool(kit, key, amount, awards=access.grants), **columns)


def reset(access: Access, token: str, key: str, **columns: bool) -> Act | None:
    if not access.grants:
        raise Refused("In a campaign, the GM does that for everyone.")
    return _perform(access, token, lambda kit: outcomes.reset(kit, key), reset=True, **columns)


def make_move(access: Access, token: str, key: str) -> Act | None:
    return _perform(access, token, lambda kit: outcomes.make_move(kit, key))


def add_pool(access: Access, token: str, name: str, size: int) -> Act | None:
    return _perform(access, token, lambda kit: outcomes.add_pool(kit, name, size))


def remove_pool(access: Access, token: str, key: str) -> Act | None:
    return _perform(access, token, lambda kit: outcomes.remove_pool(kit, key))


def change_money(access: Access, token: str, amount: Decimal, label: str) -> Act | None:
    return _perform(access, token, lambda kit: outcomes.change_money(kit, amount, label))


def add_item(access: Access, token: str, name: str, count: int = 1, detail: str = "") -> Act | None:
    return _perform(access, token, lambda kit: outcomes.add_item(kit, name, count, detail))


def change_item(access: Access, token: str, key: str, amount: int) -> Act | None:
    return _perform(access, token, lambda kit: outcomes.change_item(kit, key, amount))


def roll(
    access: Access,
    token: str,
    key: str = "",
    extras: Collection[str] = (),
    dice: str = "",
    label: str = "",
    secret: bool = False,
) -> Act | None:
    """One of the kit's rolls or, without a key, plain dice under a label."""
    if secret and not access.gm:
        raise Refused("Only a GM rolls in secret.")

    def decide(kit: Kit) -> Outcome:
        return outcomes.roll(kit, CHANCE, key, extras, dice) if key else outcomes.plain_roll(CHANCE, dice, label)

    return _perform(access, token, decide, secret=secret)


def take_chance(access: Access, token: str, act: int, key: str) -> Act | None:
    """Adds to the character's latest roll, or throws it again. The first result stays in the log."""
    with _locked(access) as play:
        if done := _resent(access, token):
            return done
        latest = acts_of(access).filter(roll__isnull=False, undone=False).first()
        if latest is None or latest.result is None or latest.pk != act:
            raise Stale("That is no longer the latest roll.")
        kit = kit_of(access.character, play)
        outcome = outcomes.take_chance(kit, CHANCE, latest.result, key)
        return _record(access, token, play, kit, outcome, secret=latest.secret)


def may_undo(access: Access, act: Act) -> bool:
    return access.grants or not act.reset


def undo(access: Access, token: str, act: int, *, latest_only: bool = True) -> Act | None:
    """Takes back a change. A roll's cost is repaid, and the roll stays in the log, struck out."""
    with _locked(access) as play:
        if done := _resent(access, token):
            return done
        candidates = undoable(acts_of(access))
        target = (candidates if latest_only else candidates.filter(pk=act)).first()
        if target is None or target.pk != act:
            raise Stale("That is no longer the latest change, so nothing was undone.")
        if not may_undo(access, target):
            raise Refused("Only the GM can undo that.")
        kit = kit_of(access.character, play)
        Act.objects.filter(pk__in=[act, *_built_on(access, target)]).update(undone=True)
        outcome = Outcome(f"Undone: {target}", outcomes.undoing(kit, Effect.model_validate(target.effect)))
        return _record(access, token, play, kit, outcome, secret=target.secret, effect=None)


def save_notes(access: Access, notes: str, seen: str) -> str:
    """`seen` is the digest of the notes that the writer started from. Returns that of the new ones."""
    with _locked(access) as play:
        notes = checked(Notes, notes=notes.replace("\r\n", "\n")).notes
        if notes != play.notes:
            if seen != digest(play.notes):
                raise Clash(play.notes)
            play.notes, play.version = notes, play.version + 1
            play.save(update_fields=["notes", "version"])
    return digest(notes)


@contextmanager
def refusing() -> Iterator[None]:
    """One transaction, in which what the rules disallow is a refusal."""
    try:
        with transaction.atomic():
            yield
    except Disallowed as error:
        raise Refused(str(error)) from None


def check_token(token: str) -> None:
    if not (0 < len(token) <= limits.LINE and token.isprintable()):
        raise Refused(f"A token is 1 to {limits.LINE} printable characters.")


@contextmanager
def _locked(access: Access) -> Iterator[Play]:
    if not access.trusted:
        raise Refused("Only its owner and the GM play a character.")
    access.character.evaluation  # noqa: B018  The slow part, done before anybody has to wait for it.
    with refusing():
        yield Play.objects.select_for_update().defer("notes").get_or_create(character=access.character)[0]


def _built_on(access: Access, act: Act) -> list[int]:
    """The second chances taken on a roll. They hold what it paid for, so they fall with it."""
    later = acts_of(access).filter(pk__gt=act.pk, roll__isnull=False).order_by("id") if act.result else []
    return [each.pk for each in takewhile(lambda each: each.result and each.result.chances, later)]


def _resent(access: Access, token: str) -> Act | None:
    check_token(token)
    return next(iter(Act.objects.filter(character=access.character, token=token)), None)


def _perform(access: Access, token: str, decide: Callable[[Kit], Outcome], **columns: bool) -> Act | None:
    with _locked(access) as play:
        if done := _resent(access, token):
            return done
        kit = kit_of(access.character, play)
        outcome = decide(kit)
        return _record(access, token, play, kit, outcome, **columns) if outcome.text or outcome.result else None


def _record(access: Access, token: str, play: Play, kit: Kit, outcome: Outcome, **columns: Any) -> Act:
    seat, changes = access.seat, outcome.effect != NOTHING
    fields = {
        "effect": outcome.effect.as_json() if changes else None,
        "roll": outcome.result.as_json() if outcome.result else None,
        "payment": outcome.payment.as_json() if outcome.payment else None,
        **columns,
        "secret": bool(columns.get("secret") or (seat and seat.npc)),
    }
    # A player's page must not so much as refresh when the GM rolls in secret.
    unseen = fields["secret"] and not changes
    Play.objects.filter(pk=play.pk).update(
        state=kit.state.after(outcome.effect).as_json(),
        version=play.version + (not unseen),
        secrets=play.secrets + unseen,
    )
    return Act.objects.create(
        character=access.character,
        campaign_id=seat.campaign_id if seat else None,
        by=access.user,
        token=token,
        name=str(access.character),
        text=outcome.text,
        **fields,
    )
