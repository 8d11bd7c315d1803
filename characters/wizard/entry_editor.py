"""Writing a custom entry without leaving the step."""

from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from characters.common.errors import Refused
from characters.ui.entry_form import EntryForm
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry, Kind
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Choice, Pick, Picks, Ranks


@dataclass
class EntryEditor:
    """The entry form that is open under a question. Its address is "<question key> <kind> [<id>]"."""

    address: str
    question: Choice
    kind: Kind
    editing: Entry | None
    form: EntryForm

    @classmethod
    def at(cls, address: str, evaluation: Evaluation, data: QueryDict | None = None) -> "EntryEditor | None":
        key, kind_id, entry_id, *_ = [*address.split(), "", "", ""]
        question, kind = evaluation.questions.get(key), evaluation.game.kind.get(kind_id)
        if not isinstance(question, Choice) or kind is None or kind not in question.kinds:
            return None
        editing = evaluation.library[kind.id].get(entry_id)
        if entry_id and (editing is None or editing.source != "custom"):
            return None
        return cls(address, question, kind, editing, EntryForm(data, kind, evaluation.library, editing))

    def saved(self, document: CharacterData, step: str) -> CharacterData:
        """The character with the form's entry in it. A new one is also chosen, if there is room for it."""
        entry = self.form.entry
        if self.editing:
            return document.with_content([entry if old == self.editing else old for old in document.content])
        document = document.with_content([*document.content, entry])
        question = evaluate(document, step).questions[self.question.key]
        answer = _with_entry(question, entry) if isinstance(question, Choice) else None
        return document.with_answers({question.key: answer}) if answer else document

    def removed(self, document: CharacterData, evaluation: Evaluation) -> CharacterData:
        without = document.with_content([entry for entry in document.content if entry != self.editing])
        known = {problem.message for problem in evaluation.errors}
        if any(problem.message not in known for problem in evaluate(without).errors):
            raise Refused("This entry is in use. Drop it from your choices first.")
        return without


def _with_entry(question: Choice, entry: Entry) -> Any:
    option = next((option for option in question.options if option.entry == entry), None)
    if option is None or question.refusal(option):
        return None
    match question:
        case Pick():
            return option.id
        case Picks() if question.most is None or len(question.answer) < question.most:
            return [*question.answer, option.id]
        case Ranks():
            return question.store(question.ranks | {option.id: option.rank + 1})
    return None
