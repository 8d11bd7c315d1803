"""What can be done to a character's advances.

Call these in the transaction that locked and read the character. Each raises `Refused`, and none checks who asks:
its docstring names the right that is needed.
"""

from collections.abc import Callable, Mapping

from characters.common.errors import Refused
from characters.models import Character, User
from characters.services.campaign_policy import is_in_creation
from characters.services.discord.announcements import announce_award
from characters.services.saving import apply_grant, prepare_grant, rewind_character
from rulesets.core import career, limits
from rulesets.core.character import Adjustment, CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.questions import Step
from rulesets.core.words import join_words, plural, quoted

GRANTED = "Granted "
"""A grant's entry in the history begins with this, and has its reason after the first colon.

Released databases and exports tell a grant in no other way, so this is a stored format and must not be reworded.
"""


def describe_waiting(character: Character) -> str:
    """Say what waits for the player, such as "12 CP to spend", or return "". It makes no query."""
    return career.describe_unspent(character.evaluation)


def grant_advance(character: Character, by: User, awards: Mapping[str, int], *, reason: str = "") -> None:
    """Add an advance. `awards` has keys of `Game.awards`, and is empty for a level. Needs "grant"."""
    prepare_advance(character, by, awards, reason=reason)()


def prepare_advance(character: Character, by: User, awards: Mapping[str, int], *, reason: str) -> Callable[[], None]:
    """Do the judging of `grant_advance`, which needs no lock, and return the function that saves the advance."""
    game = character.game
    given = {key: amount for key, amount in awards.items() if amount}
    if unknown := [key for key in given if key not in game.awards]:
        raise Refused(f"{game.name} has no award called {join_words(unknown, 'or', show=quoted)}.")
    if game.awards and not given:
        raise Refused(f"Say how many {join_words(map(plural, game.awards.values()), 'or')} to award.")
    after = evaluate(_append_advance(character, given))
    step = career.list_steps(after)[-1]
    if capped := career.find_step_over_cap(after):
        highest = after.rulings[capped.capped_by]
        raise Refused(f"The highest level is {highest}, by the ruling “{game.ruling[capped.capped_by].label}”.")
    for problem in step.problems:
        if problem.key.rpartition(".")[2] in game.awards:
            raise Refused(problem.message)
    award = f"{GRANTED}{career.describe_awards(game, given) or step.title}"
    event = f"{award}: {reason}" if reason else award
    save_grant = prepare_grant(character, after, by=by, event=event)

    def save() -> None:
        save_grant()
        announce_award(character, award)

    return save


def strip_reason(event: str) -> str:
    """Return an event without the GM's reason for a grant, which is only for the GMs and the character's player."""
    return event.partition(": ")[0] if event.startswith(GRANTED) else event


def find_number_to_spend_in(character: Character) -> int | None:
    """Return the number of the first advance with an open choice, or else that of the one to spend the bank in.

    That is the latest, or the next if an adjustment has been made since. A levelled game has no bank.
    """
    evaluation = character.evaluation
    if choices := evaluation.open_choices:
        return (evaluation.steps[choices[0].step].advance or 0) + 1
    if not character.game.awards:
        return None
    count = len(character.document.advances)
    return count + 1 if not count or career.is_closed(character.document, count - 1) else count


def find_latest_spending(character: Character) -> Step | None:
    advances = character.document.advances
    steps = reversed(career.list_steps(character.evaluation))
    return next((step for step in steps if career.chosen_part(character.game, advances[step.advance or 0])), None)


def undo_spending(character: Character, by: User) -> None:
    """Take back the choices of the latest advance that has any, and leave what was granted. Needs "edit"."""
    step = find_latest_spending(character)
    if step is None or step.advance is None:
        raise Refused("Nothing has been spent in play.")
    advances = list(character.document.advances)
    advances[step.advance] = career.granted_part(character.game, advances[step.advance])
    while len(advances) > step.advance and not career.is_given(character.game, advances[-1]):
        advances.pop()
    document = character.document.with_advances(advances)
    cap_brought_advances(character, document)
    rewind_character(character, document, by=by, event=f"Took back the choices of {step.title}")


def find_latest_advance(character: Character) -> Step | None:
    """Return the advance that can be undone. The campaign's starting levels cannot."""
    steps = career.list_steps(character.evaluation)
    start = character.document.campaign_rules.start if character.current_seat and character.game.levelled else None
    return steps[-1] if len(steps) > (start[0] - 1 if start else 0) else None


def undo_advance(character: Character, by: User) -> None:
    """Take back the whole of the latest advance: what was granted and what was spent. Needs "grant"."""
    step = find_latest_advance(character)
    if step is None:
        raise Refused("There is no advance to undo.")
    document = character.document.with_advances(character.document.advances[:-1])
    cap_brought_advances(character, document)
    apply_grant(character, document, by=by, event=f"Undid {step.title}")


def _append_advance(character: Character, advance: career.Advance) -> CharacterData:
    if character.game.advance is None:
        raise Refused(f"{character.game.name} has no advancement. Use a labelled adjustment.")
    if len(character.document.advances) >= limits.ADVANCES:
        raise Refused(f"A character holds at most {limits.ADVANCES:,} advances.")
    return career.append_advance(character.document, advance)


def cap_brought_advances(character: Character, document: CharacterData) -> None:
    """Forget brought advances that were undone, or the next advance would count as gained elsewhere."""
    seat = character.current_seat
    count = len(document.advances)
    if seat and (seat.brought_advances > count or any(index >= count for index in seat.away_advances)):
        seat.brought_advances = min(seat.brought_advances, count)
        seat.away_advances = [index for index in seat.away_advances if index < count]
        seat.save(update_fields=["brought_advances", "away_advances", "changed_at"])


def add_adjustment(character: Character, by: User, adjustment: Adjustment) -> None:
    """Add a labelled term to one of the character's numbers. It counts from now on. Needs "grant"."""
    time = 0 if is_in_creation(character) else career.find_adjustment_time(character.evaluation)
    adjustments = [*character.document.adjustments, adjustment.model_copy(update={"from_advance": time})]
    if len(adjustments) > limits.ADJUSTMENTS:
        raise Refused(f"A character holds at most {limits.ADJUSTMENTS} adjustments.")
    document = character.document.with_adjustments(adjustments)
    apply_grant(character, document, by=by, event=f"Adjusted: {adjustment.label}")


def remove_adjustment(character: Character, by: User, adjustment: Adjustment) -> None:
    """Take an adjustment away. Needs "grant"."""
    adjustments = list(character.document.adjustments)
    adjustments.remove(adjustment)
    document = character.document.with_adjustments(adjustments)
    apply_grant(character, document, by=by, event=f"Removed the adjustment {adjustment.label}")
