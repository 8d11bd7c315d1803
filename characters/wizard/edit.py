"""The work in hand during one POST to the wizard. Nothing here touches the database."""

from typing import Any, TypeVar

from characters.common.errors import Refused
from characters.models import Character, User
from characters.services.saving import Change
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.forms import PostedAnswers
from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Question

Q = TypeVar("Q", bound=Question)
OUT_OF_DATE = "That button was out of date, so nothing was changed. Here is how things stand."


class Edit:
    def __init__(self, character: Character, by: User, step: str, button: str) -> None:
        self.character, self.step = character, step
        self.verb, _, self.argument = button.partition(" ")
        self.change = Change(character.document, by=by)
        self.columns: dict[str, Any] = {}
        """What to store beside the file."""
        self.posted = PostedAnswers()
        self.editor: EntryEditor | None = None
        self.refusal = ""
        self.news = ""
        self.go = ""
        """The step to show next, if not this one."""
        self._evaluation: Evaluation | None = None

    @property
    def document(self) -> CharacterData:
        """With the changes so far."""
        return self.change.document

    @property
    def evaluation(self) -> Evaluation:
        if self._evaluation is None:
            self._evaluation = evaluate(self.document, self.step)
        return self._evaluation

    @property
    def unsaved(self) -> list[str]:
        """The questions whose input was turned down, and "editor" for the entry form."""
        faulty_entry = self.editor is not None and self.verb == "entry-save"
        return [*self.posted.errors, *self.posted.clashes, *["editor"] * faulty_entry]

    @property
    def refused(self) -> bool:
        return bool(self.refusal or self.unsaved)

    def replace(self, document: CharacterData, label: str = "", evaluation: Evaluation | None = None) -> None:
        self.change.document, self._evaluation = document, evaluation
        if label:
            self.change.label, self.change.typing = label, False

    def answer(self, answers: Answers, label: str = "") -> None:
        self.replace(self.document.with_answers(answers), label)

    def question(self, key: str, kind: type[Q]) -> Q:
        question = self.evaluation.questions.get(key)
        if not isinstance(question, kind):
            raise Refused(OUT_OF_DATE)
        return question
