"""Everything that the spending page and the plan show."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from characters.common.hashing import fingerprint
from characters.services.advancement import find_number_to_spend_in
from characters.services.steps import NavItem
from characters.services.undo import Change
from characters.wizard.advancing.buttons import mark_next_part
from characters.wizard.advancing.controls import SHORT_LISTS, ShortList
from characters.wizard.advancing.edits import AdvanceEdit, PlanEdit, SpendingEdit
from characters.wizard.advice import PitfallDisplay
from characters.wizard.controls import Control
from characters.wizard.forms import StepForm
from characters.wizard.list_controls import ListControl
from characters.wizard.page import ProblemDisplay, WizardPage
from rulesets.core import career, limits
from rulesets.core.budget import Budget
from rulesets.core.differences import Difference, number_differences
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.odds import Odds
from rulesets.core.planning.goals import Goal, Route, find_route, list_goals
from rulesets.core.planning.next_part import NextPart, find_next_part
from rulesets.core.planning.projection import PlannedPart, list_parts, project
from rulesets.core.problems import Problem
from rulesets.core.questions import Number, Picks, Question, Ranks

LEVELS_AHEAD = 9
"""The plan lists at least this many levels, as far as the rules allow them."""

E = TypeVar("E", bound=AdvanceEdit)


def _is_usable(question: Question) -> bool:
    """Tell whether there is anything to do with a question. A number that draws on an empty budget can only be 0."""
    is_idle = isinstance(question, Number) and question.budget and question.budget.total <= 0 and not question.answer
    return not (question.locked or is_idle)


@dataclass(kw_only=True)
class AdvancePage(WizardPage, Generic[E]):
    edit: E

    template = "advancement/choosing.html"

    @property
    def evaluation(self) -> Evaluation:
        return self.edit.evaluation

    @property
    def warnings(self) -> list[PitfallDisplay]:
        return []

    @cached_property
    def odds(self) -> Odds:
        """The odds beside each option. Those that take a panel would make the page long."""
        odds = super().odds
        odds.panels.clear()
        return odds

    @property
    def incomplete_steps(self) -> list[NavItem]:
        return []

    @cached_property
    def undo(self) -> Change | None:
        return self._if_reversible(super().undo)

    @cached_property
    def redo(self) -> Change | None:
        return self._if_reversible(super().redo)

    def _if_reversible(self, change: Change | None) -> Change | None:
        return change if change and self.edit.may_reverse(change) else None

    @property
    def budgets(self) -> list[Budget]:
        """The first budget, and any other that has something in it. The footer counts the picks still to make."""
        budgets = [budget for budget in self.step.budgets if not budget.exact]
        return [each for each in budgets if each is budgets[0] or each.total or each.spent]

    @property
    def spending_number(self) -> int | None:
        return find_number_to_spend_in(self.character)

    @property
    def open_choices(self) -> list[Problem]:
        return [problem for problem in self.step.problems if problem.todo]

    @property
    def remarks(self) -> list[Problem]:
        return [problem for problem in self.step.problems if not (problem.broken or problem.is_moot)]

    def get_control_class(self, question: Question) -> type[Control]:
        control_class = super().get_control_class(question)
        return SHORT_LISTS.get(question.look, control_class) if control_class is ListControl else control_class

    def _build_control(self, form: StepForm, key: str) -> Control:
        control = super()._build_control(form, key)
        if isinstance(control, ShortList):
            control.allows_custom_entries = self.edit.can_edit and isinstance(self.edit, SpendingEdit)
        return control

    @cached_property
    def own_controls(self) -> list[Control]:
        """The controls of the questions that this reader answers here. An award that they may change comes last."""
        controls = [each for each in self.controls if self.edit.may_change(each.key) and _is_usable(each.question)]
        return sorted(controls, key=lambda control: career.get_name(control.question) in self.evaluation.game.awards)

    @staticmethod
    def is_optional(control: Control) -> bool:
        """Tell whether a control is folded until it is wanted."""
        question = control.question
        return isinstance(question, Number) or (isinstance(question, Picks) and not question.least)

    def find_errors(self) -> list[tuple[Problem, NavItem | None]]:
        return [(problem, None) for problem in self.step.problems if problem.broken]

    @cached_property
    def broken_rules(self) -> list[ProblemDisplay]:
        displays = super().broken_rules
        for display in displays:
            display.repairs = [each for each in display.repairs if all(map(self.edit.may_change, each.answers))]
            if not self.edit.may_change("rulings"):
                display.remedies = {}
        return displays


class SpendingPage(AdvancePage[SpendingEdit]):
    fragment = "advancement/spending.jinja"

    @property
    def award(self) -> str:
        advance = self.evaluation.character.advances[self.edit.index]
        game = self.evaluation.game
        questions = [self.evaluation.questions[f"advances.{self.edit.index}.{key}"] for key in game.awards]
        awards = {career.get_name(each): each.answer for each in questions}
        return career.describe_awards(game, awards) if career.is_given(game, advance) else ""

    @property
    def is_past(self) -> bool:
        """Whether later advances rest on this one, with no choice left open here."""
        character = self.evaluation.character
        is_followed = self.edit.index < len(character.advances) - 1 or career.is_closed(character, self.edit.index)
        return is_followed and bool(self.evaluation.game.awards) and not self.open_choices

    @cached_property
    def changes(self) -> list[Difference]:
        return career.list_changes(self.evaluation, self.edit.index)

    @cached_property
    def next_part(self) -> NextPart | None:
        return None if self.is_past else find_next_part(self.character.evaluation)

    @property
    def next_part_mark(self) -> str:
        return mark_next_part(self.next_part) if self.next_part else ""

    def find_errors(self) -> list[tuple[Problem, NavItem | None]]:
        """Return this advance's broken rules, or if it has none, those that a choice here may have broken elsewhere.

        An overspend here is one in every later advance too, and looking for fixes to each is slow.
        """
        found = super().find_errors()
        if found or not self.edit.can_edit:
            return found
        for problem in self.evaluation.errors:
            if problem.broken:
                step = self.evaluation.steps[problem.step]
                found.append((problem, NavItem(step.key, step.title, 0, "broken", "", [problem])))
        return found


class PlanPage(AdvancePage[PlanEdit]):
    fragment = "advancement/plan.jinja"

    @property
    def title(self) -> str:
        return "Plan ahead"

    @cached_property
    def parts(self) -> list[PlannedPart]:
        """The plan's parts up to the one shown at least. A levelled game lists the levels to come as well."""
        document = self.character.document
        count = max(len(document.plan), self.edit.place + 1)
        if self.evaluation.game.levelled:
            ahead = min(max(len(document.advances) + LEVELS_AHEAD, count + 1), limits.PLANNED_LEVELS)
            capped = career.find_step_over_cap(evaluate(project(document, ahead)))
            count = max(count, ahead if capped is None else capped.advance or 0)
        return list_parts(document, count)

    @property
    def part(self) -> PlannedPart:
        return next(part for part in self.parts if part.place == self.edit.place)

    @property
    def part_mark(self) -> str:
        """The mark of the saved part that is shown, or "" if there is nothing to remove."""
        parts = self.character.document.plan[self.edit.place : self.edit.place + 1]
        return fingerprint(parts[0]) if parts and (parts[0] or not self.evaluation.game.levelled) else ""

    @property
    def next_number(self) -> int | None:
        """The number of a part to add, if the plan has room for one and does not end with an empty one."""
        count = len(self.character.document.plan)
        can_add = not self.evaluation.game.levelled and self.edit.place < count < limits.PLANNED_PARTS
        return count + 1 if can_add else None

    @property
    def award_budgets(self) -> list[Budget]:
        return list(career.find_award_budgets(self.evaluation.game, self.step).values())

    @property
    def budgets(self) -> list[Budget]:
        """The budgets that can run out, which those of the awards cannot."""
        return [budget for budget in super().budgets if budget not in self.award_budgets]

    @cached_property
    def changes(self) -> list[Difference]:
        return number_differences(self.character.evaluation, self.evaluation)

    @cached_property
    def goals(self) -> list[Goal]:
        has_raises = any(isinstance(question, Ranks) for question in self.step.questions)
        return list_goals(self.evaluation, self.step) if has_raises else []

    @cached_property
    def goal(self) -> Goal | None:
        return next((goal for goal in self.goals if goal.id == self.data.get("find:goal")), None)

    @cached_property
    def route(self) -> Route | str:
        """The way to the chosen goal, or why there is none."""
        return find_route(self.character.document, self.goal.id) if self.goal else ""
