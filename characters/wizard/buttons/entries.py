"""The buttons of the custom entry form."""

from characters.refusal import Refused
from characters.wizard.custom import Editor
from characters.wizard.edit import OUT_OF_DATE, Edit


def begin(edit: Edit) -> None:
    edit.editor = Editor.at(edit.argument, edit.evaluation)
    if edit.editor is None:
        raise Refused(OUT_OF_DATE)


def cancel(edit: Edit) -> None:
    edit.editor = None


def save(edit: Edit) -> None:
    editor = edit.editor
    if editor is None or editor.question.key not in edit.evaluation.questions:
        raise Refused(OUT_OF_DATE)
    if editor.form.is_valid():
        name = editor.form.entry.name
        edit.replace(editor.saved(edit.document, edit.step), name)
        edit.news, edit.editor = f"{name} is saved with this character.", None


def delete(edit: Edit) -> None:
    if edit.editor and edit.editor.editing:
        edit.replace(edit.editor.removed(edit.document, edit.evaluation), f"Delete {edit.editor.editing.name}")
        edit.editor = None
