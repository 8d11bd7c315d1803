"""Going to another step, and finishing. Input that was not saved keeps the player where it is."""

from characters.refusal import Refused
from characters.wizard.edit import OUT_OF_DATE, Edit
from characters.wizard.steps import step_of
from characters.writing import require_legal


def go(edit: Edit) -> None:
    if step_of(edit.evaluation, edit.argument) is None:
        raise Refused(OUT_OF_DATE)
    leave(edit, edit.argument, visited=[edit.step])


def leave(edit: Edit, to: str, visited: list[str]) -> None:
    if edit.editor and edit.editor.form.has_changed():
        raise Refused(f"Save your {edit.editor.kind.name.lower()} or cancel it before you leave this step.")
    if not edit.unsaved:
        edit.go = to
        edit.columns |= {"step": to, "visited": sorted({*edit.character.visited, *visited})}


def finish(edit: Edit) -> None:
    # Asked here as well as in the write, so that the answers which came with the press are still saved.
    require_legal(edit.evaluation)
    edit.change.finish = not edit.unsaved and not edit.character.finished_at
