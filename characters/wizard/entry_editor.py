"""Writing a custom entry without leaving the step."""

from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused
from characters.services.content import fingerprint_entries
from characters.ui.entry_form import EntryForm
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry, Kind
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Choice, Pick, Picks, Ranks
from rulesets.core.words import quoted


@dataclass
class EntryEditor:
    """The entry form that is open under a question. Its address is "<question key> <kind> [<id>]"."""

    address: str
    question: Choice
    kind: Kind
    editing: Entry | None
    form: EntryForm
    seen: str
    """The fingerprint of the entry that the player began to edit."""

    @classmethod
    def open(cls, address: str, evaluation: Evaluation, data: QueryDict | None = None) -> "EntryEditor | None":
        """Return the editor at an address. Writing for an entry that was deleted elsewhere becomes a new entry."""
        key, kind_id, entry_id, *_ = [*address.split(), "", "", ""]
        question = evaluation.questions.get(key)
        kind = evaluation.game.kind.get(kind_id)
        if not isinstance(question, Choice) or kind is None or kind not in question.kinds or not address.isprintable():
            return None
        editing = evaluation.library[kind.id].get(entry_id)
        if (editing and editing.source != "custom") or (entry_id and editing is None and data is None):
            return None
        seen = str(data.get("entry-seen", "")) if data else ""
        return cls(
            address,
            question,
            kind,
            editing,
            EntryForm(data, kind, evaluation.library, editing),
            seen or fingerprint_entries(editing),
        )

    def require_unchanged(self) -> None:
        """Refuse once to overwrite an entry that was changed elsewhere. A second press goes through."""
        seen = self.seen
        self.seen = fingerprint_entries(self.editing)
        now = f"It now reads {quoted(self.editing.text)}" if self.editing else "It is deleted"
        message = (
            f"This entry was changed meanwhile, perhaps in another tab. {now}. "
            "Press the button again to go on with your version."
        )
        require_unchanged(seen, self.seen, message)

    def add_to(self, document: CharacterData, step: str) -> CharacterData:
        """Return the file with the form's entry in it. A new one is also chosen, if there is room for it."""
        entry = self.form.entry
        if self.editing:
            return document.with_content([entry if old == self.editing else old for old in document.content])
        document = document.with_content([*document.content, entry])
        question = evaluate(document, step).questions[self.question.key]
        answer = _with_entry(question, entry) if isinstance(question, Choice) else None
        return document.with_answers({question.key: answer}) if answer else document

    def remove_from(self, document: CharacterData, evaluation: Evaluation) -> CharacterData:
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
