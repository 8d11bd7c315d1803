"""The one way in which a character's file changes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from characters.common.errors import Refused, Stale
from characters.models import Character, CreationRoll, User
from characters.services import undo
from characters.services.approval import get_approval
from characters.services.campaign_policy import check_dice, check_grants, log_campaign_rolls
from characters.services.dice import check_reroll
from characters.services.history import next_sitting, record_edit, record_event
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.file import size_of
from rulesets.core.questions import DiceQuestion

REMEMBERED_REQUESTS = 20


@dataclass
class Change:
    document: CharacterData
    label: str = ""
    """What the Undo button calls it. Without one, it cannot be undone."""
    by: User | None = None
    as_gm: bool = False
    """It may give or take awards and adjustments. It also empties the player's Undo, which could take them back.

    An approved character stays approved: a GM need not approve their own doing.
    """
    event: str = ""
    """What the history calls it. Without one it is an edit, and shares an entry with the edits around it."""
    typing: bool = False
    """An autosave of text: a run of them is undone as one."""
    dice: CreationRoll.Source | None = CreationRoll.Source.SERVER
    """Where new faces come from. None for a copy, which brings its log along."""
    typed: set[str] = field(default_factory=set)
    """Keys of dice that were typed in instead."""
    thrown_again: set[str] = field(default_factory=set)
    """Keys of dice that were replaced, even if the same faces came up."""
    outdated: set[str] = field(default_factory=set)
    """Choices that were made on dice now replaced, which Undo must not bring back."""
    request: str = ""
    """Remembered with the write, so that a resend can be told."""
    finish: bool = False


def write(character: Character, change: Change, opened: str | None = None, **also: Any) -> Evaluation:
    """Judges and stores a new version of the file, against the revision that `character` was read at.

    A campaign's rules bind here, and every new die face is logged here, so no path can get round either.
    `also` sets other columns in the same write.
    """
    evaluation = evaluate(change.document.with_rules(character.campaign_rules), opened)
    document = evaluation.self_contained()
    file = document.as_json()
    if size_of(file) > limits.FILE_BYTES or len(document.content) > limits.ENTRIES:
        raise Refused(f"A character holds at most {limits.FILE_BYTES // 1_000_000} MB and {limits.ENTRIES:,} entries.")
    if any(len(faces) > limits.DICE for faces in document.dice.values()):
        raise Refused(f"One throw holds at most {limits.DICE:,} faces.")
    if change.finish:
        require_legal(evaluation)

    is_new, seat = character._state.adding, character.current_seat
    before = CharacterData.blank(document.game) if is_new else character.document
    now, seen = timezone.now(), character.revision
    throws = list(_new_throws(character, before, evaluation, change, now))
    _check_single_throws(character, throws, evaluation)
    if seat and not (seat.npc or change.as_gm):
        check_dice(seat, throws)
        if not is_new:
            check_grants(before, document, seat.campaign)

    approval = get_approval(character) if change.as_gm and not is_new else None
    was_approved = approval is not None and approval.state == "approved"

    columns = {"file": file, "name": document.name, "game_id": document.game, "revision": seen + 1, "changed_at": now}
    stack = character.undo
    if change.label:
        stack = columns["undo"] = undo.push(stack, before, document, change.label, merge=change.typing)
    if change.outdated:
        columns["undo"] = undo.forget_choices(stack, change.outdated)
    if change.as_gm:
        columns["undo"] = []
    if change.request:
        columns["requests"] = [*character.requests, change.request][-REMEMBERED_REQUESTS:]
    event = change.event
    if change.finish and not character.finished_at:
        columns["finished_at"], event = now, event or "Finished"
    topic, sitting = _topic(character, evaluation, opened), character.sitting
    columns["sitting"] = "" if event else next_sitting(character, change.by, topic, now)
    columns |= also

    with transaction.atomic(savepoint=False):
        stale = not is_new and not Character.objects.filter(pk=character.pk, revision=seen).update(**columns)
        if not stale:
            vars(character).update(columns, document=document, evaluation=evaluation)
            if is_new:
                character.save(force_insert=True)
                if seat:
                    seat.character = character
                    seat.save(force_insert=True)
            CreationRoll.objects.bulk_create(throws)
            vars(character).get("thrown", []).extend(throws)
            if seat:
                log_campaign_rolls(seat, throws)
            if seat and was_approved and evaluation.playable:
                seat.approved_file, seat.approved_revision = file, character.revision
                seat.save(update_fields=["approved_file", "approved_revision", "changed_at"])
            if event:
                record_event(character, change.by, event)
            else:
                record_edit(character, change.by, topic, extends=character.sitting == sitting)
    if stale:
        raise Stale("The character was changed elsewhere in the meantime. Load it again.")
    return evaluation


def require_legal(evaluation: Evaluation) -> None:
    if not evaluation.legal:
        raise Refused(f"Only a legal character can be finished. {evaluation.errors[0].message}")


def _check_single_throws(character: Character, throws: list[CreationRoll], evaluation: Evaluation) -> None:
    for throw in throws:
        if throw.again and isinstance(question := evaluation.questions.get(throw.key), DiceQuestion):
            check_reroll(character, question, by_server=throw.source == CreationRoll.Source.SERVER)


def _topic(character: Character, evaluation: Evaluation, opened: str | None) -> str:
    step = evaluation.steps.get(opened or "")
    return step.key if step and step.advance is not None else "edit" if character.finished_at else "creation"


def _new_throws(
    character: Character, before: CharacterData, after: Evaluation, change: Change, now: datetime
) -> Iterator[CreationRoll]:
    for name, faces in after.character.dice.items() if change.dice else ():
        key, earlier = f"dice.{name}", before.dice.get(name, [])
        again = bool(earlier) and (key in change.thrown_again or faces[: len(earlier)] != earlier)
        if new := faces if again else faces[len(earlier) :]:
            question = after.questions.get(key)
            yield CreationRoll(
                character=character,
                revision=character.revision + 1,
                key=key[: limits.LINE],
                label=question.label if question else name[: limits.LINE],
                faces=new,
                source=CreationRoll.Source.TYPED if key in change.typed else change.dice or "",
                again=again,
                at=now,
            )
