"""The work in hand during one POST to the wizard."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from django.http import QueryDict

from characters.common.errors import Refused
from characters.models import Character, User
from characters.services.saving import NewDice, save_player_edit
from characters.services.undo import Origin, was_last_changed_by
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.forms import PostedAnswers
from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Question

Q = TypeVar("Q", bound=Question)

OUT_OF_DATE = "That button was out of date, so nothing was changed. The page now shows your latest choices."


class Confirmation(NamedTuple):
    """A question that the page asks before it does something that the player may not have meant."""

    key: str
    message: str
    label: str
    """The text of the button that says yes."""
    button: str


@dataclass
class EditOutcome:
    """What the player is told of a POST. A resend of it is told the same."""

    refusal: str = ""
    news: str = ""
    go: str = ""
    """The step to show next, if not this one."""
    confirmation: Confirmation | None = None
    change_id: int = 0
    """The change that the POST made or reversed, from which Undo goes on."""


class Edit:
    """One POST. Each part of it is saved by itself, so a part that is refused does not take the others with it."""

    def __init__(self, character: Character, by: User, step: str, data: QueryDict) -> None:
        self.character = character
        self.by = by
        self.step = step
        self.data = data
        pressed = str(data.get("do", ""))
        self.confirmed = pressed.startswith("confirm")
        self.button = pressed.removeprefix("confirm").strip()
        self.verb, _, self.argument = self.button.partition(" ")
        self.origin = Origin(str(data.get("tab", ""))[:40])
        self.posted = PostedAnswers()
        self.editor: EntryEditor | None = None
        self.outcome = EditOutcome()
        self.has_written = False
        character.evaluation = evaluate(character.document, step)

    @property
    def document(self) -> CharacterData:
        return self.character.document

    @property
    def evaluation(self) -> Evaluation:
        return self.character.evaluation

    @property
    def saved_step(self) -> str:
        """The step under which the history files what is saved."""
        return self.step

    @property
    def unsaved(self) -> list[str]:
        """The questions whose input was turned down, and "editor" for the entry form."""
        faulty_entry = self.editor is not None and self.verb == "entry-save"
        return [*self.posted.errors, *self.posted.clashes, *["editor"] * faulty_entry]

    @property
    def refused(self) -> bool:
        return bool(self.outcome.refusal or self.unsaved)

    @contextmanager
    def noting_refusal(self, *keys: str) -> Iterator[None]:
        """Turn down one part of the request, the answers to `keys` or else the button, and go on with the rest."""
        try:
            yield
        except Refused as refusal:
            self.posted.errors |= dict.fromkeys(keys, str(refusal))
            if not keys:
                self.outcome.refusal = f"{refusal} {self.outcome.refusal}".strip()

    def save(
        self, document: CharacterData, label: str = "", *, dice: NewDice | None = None, burst: str = "", event: str = ""
    ) -> None:
        origin = self.origin._replace(burst=burst)
        save_player_edit(
            self.character,
            document,
            by=self.by,
            label=label,
            origin=origin,
            dice=dice,
            step=self.saved_step,
            event=event,
        )
        self.note_change()

    def save_answers(self, answers: Answers, label: str) -> None:
        self.save(self.document.with_answers(answers), label)

    def note_change(self) -> None:
        self.has_written = True
        self.outcome.change_id = max((change["id"] for change in self.character.undo), default=0)

    def ask_first(self, key: str, message: str, label: str, button: str) -> None:
        self.outcome.confirmation = Confirmation(key, message, label, f"confirm {button}".strip())

    def is_own_answer(self, key: str) -> bool:
        """Tell whether the saved answer is this tab's own doing, which a later change of its cannot clash with."""
        return was_last_changed_by(self.character, key, self.origin.tab)

    def get_question(self, key: str, kind: type[Q]) -> Q:
        question = self.evaluation.questions.get(key)
        if not isinstance(question, kind):
            raise Refused(OUT_OF_DATE)
        return question
