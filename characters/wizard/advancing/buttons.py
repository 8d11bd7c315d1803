"""What the buttons of the spending page and the plan do, beside those that they share with the wizard."""

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.wizard.advancing.edits import AdvanceEdit, PlanEdit, SpendingEdit
from characters.wizard.buttons import BUTTONS, Buttons, undo_or_redo
from characters.wizard.edit import OUT_OF_DATE
from rulesets.core import career, limits
from rulesets.core.evaluation import evaluate
from rulesets.core.planning.goals import find_route
from rulesets.core.planning.next_part import NextPart, find_next_part
from rulesets.core.planning.projection import project, remove_part, replace_part

DONE = "done"


def mark_next_part(part: NextPart) -> str:
    return fingerprint([part.advance, part.choices])


def finish(edit: AdvanceEdit) -> None:
    if edit.editor and edit.editor.form.has_changed():
        raise Refused(f"Save your {edit.editor.kind.name.lower()} or cancel it before you leave this page.")
    edit.outcome.go = DONE


def reverse_own_change(edit: AdvanceEdit) -> None:
    """Undo or redo a change, unless it was made to another part of the character."""
    if any(str(each["id"]) == edit.argument and not edit.may_reverse(each) for each in edit.character.undo):
        raise Refused(OUT_OF_DATE)
    undo_or_redo(edit)


def choose_for_me(edit: SpendingEdit) -> None:
    edit.argument = ""
    BUTTONS["fill"](edit)


def take_next_part(edit: SpendingEdit) -> None:
    """Take what the plan offers. The button names it, so that a second tap does not take the part after it."""
    part = find_next_part(edit.character.evaluation)
    if part is None or part.taken is None or mark_next_part(part) != edit.argument:
        raise Refused(OUT_OF_DATE)
    edit.index = part.advance
    if (step := career.get_step_key(part.advance)) != edit.step:
        edit.step = edit.outcome.go = step
    edit.save(part.taken, "Take from the plan")
    edit.outcome.news = "That part of the plan is taken."


def add_route(edit: PlanEdit) -> None:
    """Add the way to a goal at the plan's end."""
    document = edit.character.document
    if len(document.plan) >= limits.PLANNED_PARTS:
        raise Refused(f"A plan holds at most {limits.PLANNED_PARTS} parts.")
    route = find_route(document, edit.argument)
    if isinstance(route, str):
        raise Refused(route)
    planned = replace_part(document, len(document.plan), route.part)
    edit.save_plan(planned.with_content(evaluate(project(planned)).self_contained().content), "Add a goal")
    edit.outcome.go = str(len(planned.plan))


def remove_shown_part(edit: PlanEdit) -> None:
    """Remove the part that is shown. The button names it, so that a second tap does not remove the one after it."""
    document = edit.character.document
    if [fingerprint(part) for part in document.plan[edit.place : edit.place + 1]] != [edit.argument]:
        raise Refused(OUT_OF_DATE)
    edit.save_plan(remove_part(document, edit.place), "Remove a part")
    edit.outcome.news = "That part is removed. Undo brings it back."


def _share(*verbs: str) -> Buttons:
    return {verb: BUTTONS[verb] for verb in verbs}


COMMON_BUTTONS: Buttons = {
    **_share("", "keep", "drop", "fix", "place", "use"),
    "undo": reverse_own_change,
    "redo": reverse_own_change,
    DONE: finish,
}
PLAN_BUTTONS: Buttons = {**COMMON_BUTTONS, "add-route": add_route, "remove-part": remove_shown_part}
GM_BUTTONS: Buttons = {**COMMON_BUTTONS, "fill": choose_for_me, "take-planned": take_next_part}
PLAYER_BUTTONS: Buttons = {
    **GM_BUTTONS,
    **_share("go", "lower-level", "raise-cap", "roll", "reroll", "ask-reroll"),
    **_share("entry-open", "entry-close", "entry-save", "entry-delete"),
}
