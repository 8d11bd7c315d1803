"""The operations that change a character's file.

Each judges the file, logs its new dice and adds to the history. Call them in the transaction that locked and read
the character. They raise `Refused`, and they do not check who asks: `get_access` does that.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils import timezone

from characters.common.errors import Refused, Stale
from characters.models import Character, CreationRoll, User
from characters.services import portraits, undo
from characters.services.approval import get_approval
from characters.services.campaign_policy import check_dice, check_grants, log_campaign_rolls, renew_entries
from characters.services.dice import check_reroll
from characters.services.earlier_texts import keep_replaced_answers
from characters.services.history import FOR_PLAYER, PLAN, next_sitting, record_edit, record_event
from characters.services.play_state import build_kit
from characters.services.play_store import refusing_play_errors
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation, evaluate, keep_book_entries
from rulesets.core.file import size_of
from rulesets.core.milestones import carry_picks
from rulesets.core.play.trade import check_creation_edit
from rulesets.core.questions import ADVANCE_STEP, DiceQuestion


@dataclass
class NewDice:
    """How the die faces that an edit adds came about."""

    source: CreationRoll.Source = CreationRoll.Source.SERVER
    typed: set[str] = field(default_factory=set)
    """The keys of dice that were typed in, whatever `source` says."""
    rerolled: set[str] = field(default_factory=set)
    """The keys of dice that were replaced, even if the same faces came up."""
    cleared_choices: set[str] = field(default_factory=set)
    """The choices that were made on the replaced dice, which Undo must not bring back."""

    def enter(self, document: CharacterData, rolls: Sequence[tuple[DiceQuestion, list[int]]]) -> CharacterData:
        """Return the file with each question's faces and without the choices made on its old ones, which it notes."""
        self.cleared_choices = {key for question, _ in rolls for key in question.resets}
        answers = {question.key: faces for question, faces in rolls}
        return document.with_answers(answers | dict.fromkeys(self.cleared_choices))


class _Judged(NamedTuple):
    """A file that has been evaluated and is ready to store."""

    evaluation: Evaluation
    document: CharacterData
    """The file with a copy of every entry that it uses."""
    file: dict[str, Any]


def create_character(
    character: Character,
    document: CharacterData,
    *,
    event: str,
    dice: CreationRoll.Source | None = CreationRoll.Source.SERVER,
    finish: bool = False,
) -> None:
    """Save a new character, and its seat if it has one. With `dice=None` the caller logs its dice."""
    character.belongings = document.belongings.as_json()
    judged = _judge(character, document)
    rolls = _find_new_rolls(character, judged, NewDice(dice)) if dice else []
    if seat := character.current_seat:
        check_dice(seat, rolls)
    if finish:
        require_legal(judged.evaluation)
        character.finished_at = timezone.now()
    _store(character, judged, by=character.owner, event=event, rolls=rolls)


def prepare_import(character: Character, document: CharacterData) -> list[CreationRoll]:
    """Give a new character a file that was made elsewhere, and return a roll for each of its dice. Nothing is saved.

    An import inserts many characters at once. Their dice are past, so no campaign's policy applies to them.
    """
    character.belongings = document.belongings.as_json()
    character.file = document.as_json()  # Its seat reads this, to say which rules apply.
    judged = _judge(character, document)
    vars(character).update(file=judged.file, name=document.name, game_id=document.game, evaluation=judged.evaluation)
    return _find_new_rolls(character, judged, NewDice(CreationRoll.Source.IMPORTED))


def save_player_edit(
    character: Character,
    document: CharacterData,
    *,
    by: User,
    label: str = "",
    origin: undo.Origin = undo.NO_ORIGIN,
    dice: NewDice | None = None,
    step: str | None = None,
    event: str = "",
) -> None:
    """Save a player's own choices, within the campaign's policy.

    `label` names the edit on the Undo button; without one it cannot be undone. Edits in one `step` share a history
    entry, unless an `event` gives this one its own.
    """
    dice = dice or NewDice()
    document = carry_picks(character.document, document.with_rules(character.campaign_rules))
    judged = _judge(character, document, step)
    rolls = _check_policy(character, judged, dice)
    if label:
        after = undo.build_state(judged.file, character.portrait_tag)
        character.undo = undo.record_change(character.undo, undo.get_state(character), after, label, origin)
    character.undo = undo.forget_choices(character.undo, dice.cleared_choices)
    _store(character, judged, by=by, event=event, step=step, rolls=rolls)


def reverse_change(character: Character, change: undo.Change, *, by: User, origin: undo.Origin, step: str) -> None:
    """Undo one of the character's changes, or redo it if it was undone."""
    before = undo.get_state(character)
    if not undo.can_reverse(change, before):
        raise Stale(f"“{change['label']}” cannot be taken back, because it has been changed again since.")
    state = undo.build_reversed_state(change, before)
    portrait_tag = state.pop("portrait")
    if portrait_tag != character.portrait_tag:
        if not portraits.switch_portrait(character, portrait_tag):
            # Left in the list, it would be offered for ever, in front of the changes before it.
            character.undo.remove(change)
            character.save(update_fields=["undo"])
            raise Stale("That portrait is no longer kept.")
        undo.mark_reversed(change, before, undo.get_state(character), origin)
        character.save(update_fields=["undo"])
        return
    entries = {key: Entry.model_validate(entry) for key, entry in state["content"].items()}
    held = [entry for key, entry in entries.items() if key in before["content"]]
    state["content"] = renew_entries(entries.values(), character.document, held)
    judged = _judge(character, keep_book_entries(character.document.model_copy(update=state)), step)
    _check_policy(character, judged, NewDice())
    undo.mark_reversed(change, before, undo.build_state(judged.file, portrait_tag), origin)
    _store(character, judged, by=by, event="", step=step)


@contextmanager
def changing_portrait(character: Character, label: str) -> Iterator[None]:
    """Let Undo take back whatever the block does to the portrait."""
    before = undo.get_state(character)
    yield
    character.undo = undo.record_change(character.undo, before, undo.get_state(character), label, undo.NO_ORIGIN)
    character.save(update_fields=["undo"])


def rewind_character(character: Character, document: CharacterData, *, by: User, event: str) -> None:
    """Take a player's choices back to an earlier state, within the campaign's policy."""
    judged = _judge(character, document)
    _store(
        character,
        judged,
        by=by,
        event=event,
        rolls=_check_policy(character, judged, NewDice(CreationRoll.Source.IMPORTED)),
    )


def finish_character(character: Character, *, by: User, event: str = "Finished") -> None:
    judged = _judge(character, character.document)
    require_legal(judged.evaluation)
    character.finished_at = character.finished_at or timezone.now()
    _store(character, judged, by=by, event=event)


def apply_grant(character: Character, document: CharacterData, *, by: User, event: str) -> None:
    """Save what a GM gives or takes: an award, an adjustment, a ruling or an adopted entry.

    An approved character stays approved.
    """
    prepare_grant(character, _evaluate_in_place(character, document), by=by, event=event)()


def prepare_grant(character: Character, after: Evaluation, *, by: User, event: str) -> Callable[[], None]:
    """Do the judging of `apply_grant`, which needs no lock, and return the function that saves the grant.

    `after` is the evaluation of the character's own document with the grant in it.
    """
    approval = get_approval(character)
    was_approved = approval is not None and approval.state == "approved"
    judged = _make_storable(after)
    has_news = approval is not None and approval.has_news_after(judged.evaluation)
    character.evaluation  # noqa: B018  Saving reads it, and would otherwise compute it under the lock.

    def save() -> None:
        _store(character, judged, by=by, event=event)
        if was_approved and character.evaluation.playable:
            seat = character.seat
            seat.seen_file = (seat.seen_file or seat.approved_file) if has_news else None
            seat.approved_file = character.file
            seat.approved_revision = character.revision
            seat.save(update_fields=["seen_file", "approved_file", "approved_revision", "changed_at"])

    return save


def save_seat_change(character: Character, document: CharacterData, *, by: User | None, event: str) -> None:
    """Save the file of a character that has just joined a campaign or left one. Undo starts afresh."""
    character.undo = []
    character.belongings = document.belongings.as_json()
    character.save(update_fields=["belongings"])
    _store(character, _judge(character, document), by=by, event=event)


def save_entry_copies(character: Character, document: CharacterData, *, by: User, event: str) -> None:
    """Save a character's copies of the campaign's entries, before the campaign changes its own."""
    _store(character, _judge(character, document), by=by, event=event)


def require_legal(evaluation: Evaluation) -> None:
    if not evaluation.legal:
        raise Refused(f"Only a legal character can be finished. {evaluation.errors[0].message}")


def _judge(character: Character, document: CharacterData, step: str | None = None) -> _Judged:
    """Evaluate a file as this character's, and refuse one that is too large to store."""
    return _make_storable(_evaluate_in_place(character, document, step))


def _evaluate_in_place(character: Character, document: CharacterData, step: str | None = None) -> Evaluation:
    # Undo and a sent file replace the advances whole, which may leave an adjustment after one that is gone.
    return evaluate(character.put_in_place(document.with_advances(document.advances)), step)


def _make_storable(evaluation: Evaluation) -> _Judged:
    document = evaluation.self_contained()
    kept = {(entry.kind, entry.id) for entry in document.content}
    dropped = (copy for copy in evaluation.character.content if (copy.kind, copy.id) not in kept)
    if any(evaluation.library.find_update(copy) or evaluation.library.is_withdrawn(copy) for copy in dropped):
        # An old copy has gone with the choice of it, so the lists must show only what can be chosen now.
        evaluation = evaluate(document, evaluation.opened)
    file = document.as_json()
    if size_of(file) > limits.FILE_BYTES or len(document.content) > limits.ENTRIES:
        raise Refused(f"A character holds at most {limits.FILE_BYTES // 1_000_000} MB and {limits.ENTRIES:,} entries.")
    if any(len(faces) > limits.DICE for faces in document.dice.values()):
        raise Refused(f"One throw holds at most {limits.DICE:,} faces.")
    return _Judged(evaluation, document, file)


def _check_policy(character: Character, judged: _Judged, dice: NewDice) -> list[CreationRoll]:
    """Refuse rolls, awards and purchases that are not the player's to make, and return the new rolls."""
    with refusing_play_errors():
        check_creation_edit(character.evaluation, judged.evaluation, lambda: build_kit(character).state)
    rolls = _find_new_rolls(character, judged, dice)
    for roll in rolls:
        if roll.again and isinstance(question := judged.evaluation.questions.get(roll.key), DiceQuestion):
            check_reroll(character, question, by_server=roll.source == CreationRoll.Source.SERVER)
    seat = character.current_seat
    if seat and not seat.npc:
        check_dice(seat, rolls)
        check_grants(character.document, judged.document, seat)
    return rolls


def _find_new_rolls(character: Character, judged: _Judged, dice: NewDice) -> list[CreationRoll]:
    before = {} if character._state.adding else character.document.dice
    rolls = []
    for name, faces in judged.document.dice.items():
        key = f"dice.{name}"
        earlier = before.get(name, [])
        again = bool(earlier) and (key in dice.rerolled or faces[: len(earlier)] != earlier)
        if new_faces := faces if again else faces[len(earlier) :]:
            question = judged.evaluation.questions.get(key)
            roll = CreationRoll(
                character=character,
                revision=character.revision + 1,
                key=key[: limits.LINE],
                label=question.label if question else name[: limits.LINE],
                faces=new_faces,
                source=CreationRoll.Source.TYPED if key in dice.typed else dice.source,
                again=again,
                at=timezone.now(),
            )
            rolls.append(roll)
    return rolls


def _store(
    character: Character,
    judged: _Judged,
    *,
    by: User | None,
    event: str,
    step: str | None = None,
    rolls: Sequence[CreationRoll] = (),
) -> None:
    """Write the next revision, or raise `Stale` if the character is no longer at the one that was read."""
    now = timezone.now()
    topic = _history_topic(character, by, step or "")
    sitting = "" if event else next_sitting(character, by, topic, now)
    same_sitting = sitting == character.sitting
    columns = {
        "file": judged.file,
        "name": judged.document.name,
        "game_id": judged.document.game,
        "revision": character.revision + 1,
        "changed_at": now,
        "finished_at": character.finished_at,
        "undo": character.undo,
        "sitting": sitting,
    }
    is_new = character._state.adding
    if not is_new:
        keep_replaced_answers(character, judged.document, by)
        if not Character.objects.filter(pk=character.pk, revision=character.revision).update(**columns):
            raise Stale("The character was changed elsewhere in the meantime. Load it again.")
    vars(character).update(columns, document=judged.document, evaluation=judged.evaluation)
    seat = character.current_seat
    if is_new:
        character.save(force_insert=True)
        if seat:
            seat.save(force_insert=True)
    CreationRoll.objects.bulk_create(rolls)
    vars(character).get("logged_rolls", []).extend(rolls)
    if seat:
        log_campaign_rolls(seat, rolls)
    if event:
        record_event(character, by, event)
    else:
        record_edit(character, by, topic, extends=same_sitting)


def _history_topic(character: Character, by: User | None, step: str) -> str:
    if step == PLAN:
        return PLAN
    if step.startswith(ADVANCE_STEP):
        seat = character.current_seat
        is_for_player = seat is not None and not seat.npc and by is not None and by.pk != character.owner_id
        return step + FOR_PLAYER if is_for_player else step
    return "edit" if character.finished_at else "creation"
