"""One POST to the wizard: the changed answers first, then the button that was pressed."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from django.http import QueryDict

from characters import undo
from characters.dice import CHANCE, DiceLog
from characters.models import Character
from characters.wizard.custom import Editor
from characters.wizard.fields import DiceField, digest
from characters.wizard.form import Posted, StepForm
from characters.wizard.steps import REVIEW, step_of
from characters.writing import Change, Refused, write
from rulesets.core.character import Answers
from rulesets.core.character import Character as Document
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.generator import fill
from rulesets.core.questions import Dice, Place, Question, Shortcuts, Text
from rulesets.core.repairs import repairs
from rulesets.core.words import quoted

Q = TypeVar("Q", bound=Question)
OUT_OF_DATE = "That button was out of date, so nothing was changed. Here is how things stand."


class Edit:
    """A button posts `do="<verb> <argument>"`, and `_do_<verb>` carries it out."""

    def __init__(self, character: Character, step: str, data: QueryDict) -> None:
        self.character, self.step, self.data = character, step, data
        self.verb, _, self.argument = str(data.get("do", "")).partition(" ")
        # A resent request has the same token and the same content. The CSRF token may have moved on.
        sent = sorted((name, values) for name, values in data.lists() if name != "csrfmiddlewaretoken")
        self.change = Change(character.document, request=digest(sent) if "token" in data else "")
        self.posted = Posted()
        self.editor: Editor | None = None
        self.refusal = ""
        self.news = ""
        self.go = ""
        self._columns: dict[str, Any] = {}
        self._evaluation: Evaluation | None = None

    @property
    def evaluation(self) -> Evaluation:
        """Of the character with the changes so far."""
        if self._evaluation is None:
            self._evaluation = evaluate(self.change.document, self.step)
        return self._evaluation

    @property
    def refused(self) -> bool:
        """Something that the player sent was not saved."""
        faulty_entry = self.editor is not None and self.verb == "entry-save"
        return bool(self.refusal or self.posted.errors or self.posted.clashes or faulty_entry)

    def apply(self) -> None:
        """Call it in the transaction that read the character."""
        step = step_of(self.evaluation, self.step)
        if step is None:
            self.go = REVIEW
            return
        settled = {self.verb: self.argument} if self.verb in ("keep", "drop") else {}
        self.posted = StepForm(step).merge(self.data, **settled)
        self.editor = Editor.at(str(self.data.get("editor", "")), self.evaluation, self.data)
        if self.change.request not in self.character.requests:
            self._take_answers()
            try:
                self._press()
            except Refused as refusal:
                self.refusal = str(refusal)
            self._save()
        elif self.verb in ("go", "finish"):
            self.go = self.argument
        elif self.verb.startswith("entry-"):
            self.editor = None
        if self.editor and self.verb != "entry-save":
            self.editor.form.hold()

    def _take_answers(self) -> None:
        questions = self.evaluation.questions
        if answers := self.posted.answers:
            self._answer(answers, ", ".join(questions[key].label for key in answers))
            self.change.typing = all(isinstance(questions[key], Text) for key in answers)
        for key, faces in self.posted.typed_dice.items():
            try:
                self._type_dice(self._question(key, Dice), faces)
            except Refused as refusal:
                self.posted.errors[key] = str(refusal)

    def _press(self) -> None:
        if self.verb in ("", "keep", "drop"):
            return
        action: Callable[[], None] | None = getattr(self, f"_do_{self.verb.replace('-', '_')}", None)
        if action is None:
            raise Refused(f"The wizard has no button called {quoted(self.verb)}.")
        action()

    def _save(self) -> None:
        change = self.change
        if change.document is not self.character.document or change.finish:
            try:
                self._evaluation = write(self.character, change, self.step, **self._columns)
            except Refused as refusal:
                self.refusal, self.go = str(refusal), ""
                self._replace(self.character.document)
        elif self._columns:
            Character.objects.filter(pk=self.character.pk).update(**self._columns)

    def _replace(self, document: Document, label: str = "") -> None:
        self.change.document, self._evaluation = document, None
        if label:
            self.change.label, self.change.typing = label, False

    def _answer(self, answers: Answers, label: str = "") -> None:
        self._replace(self.change.document.with_answers(answers), label)

    def _question(self, key: str, kind: type[Q]) -> Q:
        question = self.evaluation.questions.get(key)
        if not isinstance(question, kind):
            raise Refused(OUT_OF_DATE)
        return question

    # Dice

    def _throw(self, question: Dice, faces: list[int], *, again: bool) -> None:
        if again:
            self.change.thrown_again.add(question.key)
        self._answer({question.key: faces, **dict.fromkeys(question.resets)})

    def _type_dice(self, question: Dice, faces: list[int]) -> None:
        again = not DiceField(question).completes(question.answer, faces)
        if again and question.once and DiceLog(self.character.throws.all()).rolled_here(question.key):
            raise Refused(f"{question.label} is rolled only once.")
        self.change.typed.add(question.key)
        self._throw(question, faces if again else [*question.answer, *faces], again=again)

    def _do_roll(self) -> None:
        """Only missing dice are thrown, so pressing it twice changes nothing."""
        for key in self.argument.split():
            question = self._question(key, Dice)
            if question.missing(question.answer):
                self._throw(question, question.completed(question.answer, CHANCE), again=False)

    def _do_reroll(self) -> None:
        key, _, throws_seen = self.argument.partition(" ")
        question = self._question(key, Dice)
        if question.once:
            raise Refused(f"{question.label} is rolled only once.")
        if throws_seen == str(self.character.throws.filter(key=key).count()):
            self._throw(question, question.completed([], CHANCE), again=True)

    def _do_place(self) -> None:
        key, target, score, *_ = [*self.argument.split(), "", "", ""]
        question = self._question(key, Place)
        scores, names = {str(each): each for each in question.scores}, [option.id for option in question.options]
        if score not in scores or target not in names:
            raise Refused(OUT_OF_DATE)
        placed = {name: held for name, held in question.answer.items() if name != target}
        if Counter(placed.values())[scores[score]] == question.scores.count(scores[score]):
            del placed[next(name for name, held in placed.items() if held == scores[score])]
        placed[target] = scores[score]
        # One score left has only one place to go. This is also what swaps two scores.
        if len(left := list((Counter(question.scores) - Counter(placed.values())).elements())) == 1:
            placed[next(name for name in names if name not in placed)] = left[0]
        self._answer({key: placed}, question.label)

    # Ready answers

    def _do_use(self) -> None:
        key, _, chosen = self.argument.partition(" ")
        option = next((option for option in self._question(key, Shortcuts).options if option.id == chosen), None)
        if option is None or option.closed:
            raise Refused(f"{option.closed}." if option else OUT_OF_DATE)
        self._answer(option.fills, option.name)

    def _do_fix(self) -> None:
        """The repair is looked up afresh by its label, so an old page cannot put back old answers."""
        key, _, label = self.argument.partition(" ")
        for problem in self.evaluation.problems:
            for repair in repairs(self.evaluation, problem) if problem.key == key else ():
                if repair.label == label:
                    self._answer(repair.answers, label)
                    return
        if any(problem.key == key and problem.broken for problem in self.evaluation.problems):
            raise Refused(OUT_OF_DATE)

    def _do_fill(self) -> None:
        before = self.change.document
        filled = fill(before, CHANCE, steps=None if self.argument == "all" else [self.step])
        if filled == before:
            self.news = "There was nothing to add without changing what you chose."
        else:
            self._replace(filled, "Finish it for me" if self.argument == "all" else "Fill this step")
            if self.argument == "all":
                self._leave(REVIEW, visited=list(self.evaluation.steps))

    def _do_undo(self) -> None:
        if self.posted.answers:
            # Without JavaScript, the last change is the one that came with this very request.
            self._answer({key: self.character.document.answer(key) for key in self.posted.answers})
            self.change.label = ""
        elif stack := self.character.undo:
            self._replace(undo.undone(self.change.document, stack))
            self._columns["undo"] = stack[:-1]
            self.news = f"Undone: {stack[-1]['label']}."

    # Custom entries

    def _do_entry_open(self) -> None:
        self.editor = Editor.at(self.argument, self.evaluation)
        if self.editor is None:
            raise Refused(OUT_OF_DATE)

    def _do_entry_close(self) -> None:
        self.editor = None

    def _do_entry_save(self) -> None:
        if self.editor and self.editor.form.is_valid():
            self._replace(self.editor.saved(self.change.document, self.step), self.editor.form.entry.name)
            self.news, self.editor = f"{self.editor.form.entry.name} is saved with this character.", None

    def _do_entry_delete(self) -> None:
        if self.editor and self.editor.editing:
            outcome = self.editor.removed(self.change.document, self.evaluation)
            if isinstance(outcome, str):
                raise Refused(outcome)
            self._replace(outcome, f"Delete {self.editor.editing.name}")
            self.editor = None

    # Leaving

    def _do_go(self) -> None:
        if step_of(self.evaluation, self.argument) is None:
            raise Refused(OUT_OF_DATE)
        self._leave(self.argument, visited=[self.step])

    def _leave(self, to: str, visited: list[str]) -> None:
        if not (self.posted.errors or self.posted.clashes):
            self.go = to
            self._columns |= {"step": to, "visited": sorted({*self.character.visited, *visited})}

    def _do_finish(self) -> None:
        if not self.evaluation.legal:
            raise Refused(f"Only a legal character can be finished. {self.evaluation.errors[0].message}")
        self.change.finish = not (self.posted.errors or self.posted.clashes)
