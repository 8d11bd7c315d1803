"""One POST to the spending page or to the plan. Both show an advance that the file may not hold."""

from django.http import QueryDict

from characters.common.errors import Refused
from characters.services.access import Access
from characters.services.advancement import cap_brought_advances
from characters.services.history import PLAN, forget_empty_edit
from characters.services.saving import NewDice
from characters.services.undo import Change
from characters.wizard.edit import Edit
from rulesets.core import career, limits
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.planning.projection import find_advance_index, project, revise_part, sketch_advance
from rulesets.core.questions import Step


class AdvanceEdit(Edit):
    """An edit of one advance. `document` and `evaluation` hold that advance, whether or not it is saved."""

    undoes: str
    """The part of the file whose changes the page's Undo takes back."""

    def __init__(self, access: Access, index: int, data: QueryDict) -> None:
        super().__init__(access.character, access.user, career.get_step_key(index), data)
        self.index = index
        self.can_edit = access.can_edit
        self._shown: dict[int, Evaluation] = {}

    @property
    def document(self) -> CharacterData:
        return self.evaluation.character

    @property
    def evaluation(self) -> Evaluation:
        revision = self.character.revision
        if revision not in self._shown:
            self._shown = {revision: self.evaluate_advance()}
        return self._shown[revision]

    @property
    def shown_step(self) -> Step | None:
        """The advance's step, or None if the character has no such advance and cannot have it."""
        return self.evaluation.steps.get(self.step)

    def evaluate_advance(self) -> Evaluation:
        raise NotImplementedError

    def may_change(self, key: str) -> bool:
        """Tell whether a key is one of this advance's choices."""
        prefix = f"advances.{self.index}."
        return key.startswith(prefix) and key.removeprefix(prefix) not in self.character.game.awards

    def may_reverse(self, change: Change) -> bool:
        parts = {path[0] for path, _, _ in change["parts"]}
        return self.undoes in parts and parts <= {self.undoes, "plan", "content"}


class SpendingEdit(AdvanceEdit):
    """A player's choices in an advance, or the GM's in their place.

    An advance that only spends from the bank is in the file just while something is chosen in it.
    """

    undoes = "advances"

    def evaluate_advance(self) -> Evaluation:
        character = self.character
        document = character.document
        if self.index == len(document.advances) < limits.ADVANCES and character.game.awards:
            return evaluate(career.append_advance(document), self.step)
        is_opened = character.evaluation.opened == self.step
        return character.evaluation if is_opened else evaluate(document, self.step)

    def may_change(self, key: str) -> bool:
        return self.can_edit or super().may_change(key)

    def may_reverse(self, change: Change) -> bool:
        """A player may also take back what a fix on this page changed elsewhere."""
        is_own = self.origin.tab != "" and change["tab"] == self.origin.tab
        is_ruling = all(path[0] == "rulings" for path, _, _ in change["parts"])
        return super().may_reverse(change) or (self.can_edit and (is_own or is_ruling))

    def save(
        self, document: CharacterData, label: str = "", *, dice: NewDice | None = None, burst: str = "", event: str = ""
    ) -> None:
        saved = self.character.document
        if not self.can_edit and document.choices != saved.choices:
            raise Refused("You can choose for the player only within an advance.")
        super().save(career.tidy_advance(document, self.index), label, dice=dice, burst=burst, event=event)

    def note_change(self) -> None:
        super().note_change()
        cap_brought_advances(self.character, self.character.document)
        advances = self.character.document.advances[self.index : self.index + 1]
        if not any(career.chosen_part(self.character.game, advance) for advance in advances):
            forget_empty_edit(self.character)


class PlanEdit(AdvanceEdit):
    """One part of the plan, shown as the advance that it would become."""

    undoes = "plan"

    def __init__(self, access: Access, place: int, data: QueryDict) -> None:
        super().__init__(access, find_advance_index(access.character.document, place), data)
        self.place = place

    @property
    def saved_step(self) -> str:
        return PLAN

    def evaluate_advance(self) -> Evaluation:
        evaluation = evaluate(project(self.character.document, self.place + 1), self.step)
        # A plan is awarded whatever it needs, so no price is out of its reach.
        if step := evaluation.steps.get(self.step):
            for budget in career.find_award_budgets(evaluation.game, step).values():
                budget.waived = True
        return evaluation

    def save(
        self, document: CharacterData, label: str = "", *, dice: NewDice | None = None, burst: str = "", event: str = ""
    ) -> None:
        """Save the choices that differ in the shown advance into the plan, and nothing else."""
        saved = self.character.document
        evaluation = evaluate(document)
        sketch = sketch_advance(evaluation, self.index)
        old = self.document.advances[self.index]
        new = document.advances[self.index]
        changed = {name: sketch.get(name) for name in old | new if old.get(name) != new.get(name)}
        planned = revise_part(saved, self.place, changed)
        # The copies of a campaign's entries let the plan travel with the file.
        self.save_plan(planned.with_content(evaluation.self_contained().content), label, burst=burst)

    def save_plan(self, document: CharacterData, label: str, *, burst: str = "") -> None:
        super().save(document, label, burst=burst)
