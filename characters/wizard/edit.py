"""The work in hand during one POST to the wizard. Nothing here touches the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from characters.common.errors import Refused
from characters.models import Character, User
from characters.services.saving import NewDice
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
        self.by = by
        self.document = character.document
        """The file with the changes so far."""
        self.label = ""
        self.typing = False
        self.event = ""
        self.dice = NewDice()
        self.undone = False
        self.finish = False
        self.visited: list[str] = []
        self.is_resend = True
        """It stays true if the request was carried out before."""
        self.posted = PostedAnswers()
        self.editor: EntryEditor | None = None
        self.refusal = ""
        self.news = ""
        self.go = ""
        """The step to show next, if not this one."""
        self._evaluation: Evaluation | None = None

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

    @contextmanager
    def noting_refusal(self, key: str = "") -> Iterator[None]:
        """Turn down one part of the request, the answer to `key` or else the button, and go on to save the rest."""
        try:
            yield
        except Refused as refusal:
            if key:
                self.posted.errors[key] = str(refusal)
            else:
                self.refusal = str(refusal)

    def replace(self, document: CharacterData, label: str = "", evaluation: Evaluation | None = None) -> None:
        self.document = document
        self._evaluation = evaluation
        if label:
            self.label = label
            self.typing = False

    def answer(self, answers: Answers, label: str = "") -> None:
        self.replace(self.document.with_answers(answers), label)

    def question(self, key: str, kind: type[Q]) -> Q:
        question = self.evaluation.questions.get(key)
        if not isinstance(question, kind):
            raise Refused(OUT_OF_DATE)
        return question
