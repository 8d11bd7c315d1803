"""Everything that one page of the wizard shows."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

from django.http import QueryDict

from characters.models import Character, Seat
from characters.services import portraits
from characters.services.approval import fingerprint_answers, get_approval
from characters.services.dice import DiceLog
from characters.services.steps import REVIEW, NavItem, get_step, list_nav_items
from characters.services.undo import Change, find_redo, find_undo
from characters.ui.markup import describe_balance
from characters.wizard.advice import PitfallDisplay, list_warnings
from characters.wizard.cards import mark_answers
from characters.wizard.controls import (
    Control,
    DiceControl,
    LinesControl,
    LockedControl,
    NumberControl,
    PlaceControl,
    TextControl,
)
from characters.wizard.edit import EditOutcome
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.forms import PostedAnswers, StepForm
from characters.wizard.guidance import Guide
from characters.wizard.level_cap import list_remedies
from characters.wizard.list_controls import ListControl
from characters.wizard.teaching import Strength, find_strengths, list_option_texts
from rulesets.core.differences import format_answer
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.odds import Odds, find_odds
from rulesets.core.problems import Problem
from rulesets.core.questions import (
    DiceQuestion,
    Lines,
    Number,
    Pick,
    Picks,
    Place,
    Question,
    Ranks,
    Shortcuts,
    Step,
    Text,
)
from rulesets.core.repairs import Repair, repairs
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.values import Value

CONTROLS: dict[type[Question], type[Control]] = {
    Text: TextControl,
    Lines: LinesControl,
    Number: NumberControl,
    Pick: ListControl,
    Picks: ListControl,
    Ranks: ListControl,
    Shortcuts: ListControl,
    DiceQuestion: DiceControl,
    Place: PlaceControl,
}
MOST_REPAIRED = 3
"""A page offers fixes for this many problems, as finding them is slow. The rest move up as these are fixed."""
LONG_CAREER = 30
"""With more advances than this, looking for fixes would hold up the page, so a second request fetches them."""


@dataclass
class ProblemDisplay:
    problem: Problem
    repairs: list[Repair]
    elsewhere: NavItem | None
    remedies: dict[str, str]
    """Fixes that are more than other answers, from the button's verb to its label."""
    awaits_repairs: bool

    @property
    def has_buttons(self) -> bool:
        return bool(self.repairs or self.awaits_repairs or self.elsewhere or self.remedies)


@dataclass
class WizardPage:
    character: Character
    step: Step
    data: QueryDict
    """The query string or the POST. Searches and refused input are read back from it."""
    posted: PostedAnswers = field(default_factory=PostedAnswers)
    editor: EntryEditor | None = None
    outcome: EditOutcome = field(default_factory=EditOutcome)
    refused: bool = False

    template = "wizard/page.html"
    fragment = "wizard/wizard.jinja"
    portrait_limit = (portraits.MOST_BYTES, portraits.TOO_HEAVY)

    @property
    def evaluation(self) -> Evaluation:
        return self.character.evaluation

    @property
    def title(self) -> str:
        return self.step.title

    @property
    def token(self) -> str:
        return secrets.token_hex(8)

    @cached_property
    def nav_items(self) -> list[NavItem]:
        return list_nav_items(self.character, self.evaluation)

    @cached_property
    def current(self) -> NavItem:
        return next(item for item in self.nav_items if item.key == self.step.key)

    @cached_property
    def guide(self) -> Guide:
        return Guide(self.character, self.step)

    @property
    def is_first(self) -> bool:
        return self.current.number == 1

    @property
    def previous_item(self) -> NavItem | None:
        return self.nav_items[self.current.number - 2] if self.current.number > 1 and not self.is_rulings else None

    @property
    def next_item(self) -> NavItem | None:
        if self.is_rulings:
            return next((item for item in self.nav_items[:-1] if item.errors), self.nav_items[-2])
        return None if self.is_review else self.nav_items[self.current.number]

    @property
    def seat(self) -> Seat | None:
        return self.character.current_seat

    @cached_property
    def offers_to_submit(self) -> bool:
        approval = get_approval(self.character) if self.is_review else None
        return approval is not None and approval.can_submit

    @property
    def awaited_tag(self) -> str:
        """The tag by which the page hears of the GM's answers, or "" if it has no GM."""
        return fingerprint_answers(self.character)

    @property
    def is_review(self) -> bool:
        return self.step.key == REVIEW

    @property
    def is_rulings(self) -> bool:
        return self.step.key == RULINGS_STEP

    @property
    def can_fill(self) -> bool:
        return bool(self.step.questions) and not self.is_rulings

    @property
    def has_missing_answers(self) -> bool:
        """Whether there is something for "Finish it for me" to do. It never mends a broken rule."""
        return any(problem.todo for problem in self.evaluation.errors)

    @property
    def has_portrait_field(self) -> bool:
        return any(question.key == "appearance" for question in self.step.questions)

    @cached_property
    def undo(self) -> Change | None:
        """The change that Undo offers. After a POST it goes on from that POST's own, and not from another tab's."""
        own = next((each for each in self.character.undo if each["id"] == self.outcome.change_id), None)
        return find_undo(self.character, up_to=own)

    @cached_property
    def redo(self) -> Change | None:
        return find_redo(self.character)

    @property
    def latest_change_id(self) -> int:
        return max((change["id"] for change in self.character.undo), default=0)

    def is_unforeseen(self, change: Change) -> bool:
        """Tell whether another tab made a change after this page was opened, so that a quick press cannot mean it."""
        opened = str(self.data.get("opened", ""))[:20]
        return opened.isdecimal() and change["id"] > int(opened) and change["tab"] != self.data.get("tab")

    @cached_property
    def dice_log(self) -> DiceLog:
        return DiceLog(self.character.logged_rolls)

    @cached_property
    def unrolled_dice(self) -> list[str]:
        dice = [question for question in self.step.questions if isinstance(question, DiceQuestion)]
        return [question.key for question in dice if question.required and question.missing(question.answer)]

    @cached_property
    def strengths(self) -> list[Strength]:
        return list(find_strengths(self.evaluation))

    @property
    def sheet_labels(self) -> list[str]:
        return [line.name for section in self.evaluation.sheet.sections for line in section.lines if line.value]

    @property
    def option_texts(self) -> set[str]:
        return set(list_option_texts(self.step))

    @property
    def working(self) -> list[Value]:
        return [self.evaluation.values[key] for key in self.step.working if key in self.evaluation.values]

    @cached_property
    def controls(self) -> list[Control]:
        form = StepForm(self._build_step_with_clashes().questions)
        controls = {key: self._build_control(form, key) for key in form.questions}
        for control in controls.values():
            if (about := control.question.about) and about[0] in controls:
                controls[about[0]].follow_ups.setdefault(about[1], []).append(control)
        return [control for control in controls.values() if not control.question.about]

    def get_control_class(self, question: Question) -> type[Control]:
        return LockedControl if question.locked else CONTROLS.get(type(question), Control)

    def _build_control(self, form: StepForm, key: str) -> Control:
        form_field = form.questions[key]
        question = form_field.question
        control = self.get_control_class(question)(
            form_field, form_field.mark(form_field.saved), self.seat, self._get_dice_log
        )
        control.search = str(self.data.get(f"find:{key}", "")).strip()[:100]
        control.suggested = self.guide.get_picks(question)
        control.ideas = self.guide.list_ideas(question)
        if f"leading:{key}" in self.data:
            control.shown_leading = set(str(self.data[f"leading:{key}"]).split())
        if isinstance(question, Shortcuts):
            control.seen = mark_answers(question, self.character.document)
        if key in self.posted.clashes:
            control.clash = format_answer(self.evaluation.questions.get(key)), format_answer(question)
        if key in self.posted.errors:
            control.error = self.posted.errors[key]
            control.sent = self.data
        if control.clash or control.error:
            control.seen = str(self.data.get(f"seen:{key}", control.seen))
        else:
            control.posted_mark = self.posted.marks.get(key)
        if self.editor and self.editor.question.key == key:
            control.editor = self.editor
        return control

    def _get_dice_log(self) -> DiceLog:
        return self.dice_log

    def _build_step_with_clashes(self) -> Step:
        """Return the step as the player has it: until a clash is settled, its inputs keep their own answer."""
        if not self.posted.clashes:
            return self.step
        document = self.evaluation.character.with_answers(self.posted.clashes)
        return get_step(evaluate(document, self.step.key), self.step.key) or self.step

    def find_errors(self) -> list[tuple[Problem, NavItem | None]]:
        """Return this step's broken rules, then those that a choice here may have broken elsewhere, with their step."""
        found = [
            (problem, None if item is self.current else item) for item in self.nav_items for problem in item.errors
        ]
        return sorted((pair for pair in found if pair[0].broken), key=lambda pair: pair[1] is not None)

    @property
    def postpones_fixes(self) -> bool:
        return len(self.evaluation.character.advances) > LONG_CAREER and "fixes" not in self.data

    @cached_property
    def broken_rules(self) -> list[ProblemDisplay]:
        found = self.find_errors()
        displays: list[ProblemDisplay] = []
        for place, (problem, item) in enumerate(found[: None if self.is_review else MOST_REPAIRED]):
            # A repair that fixes several problems is offered only with the first.
            offered = {repair.id for display in displays for repair in display.repairs}
            is_due = place < MOST_REPAIRED
            offers = repairs(self.evaluation, problem) if is_due and not self.postpones_fixes else []
            new = [repair for repair in offers if repair.id not in offered]
            remedies = list_remedies(self.evaluation, problem)
            displays.append(ProblemDisplay(problem, new, item, remedies, is_due and self.postpones_fixes))
        return displays

    @cached_property
    def warnings(self) -> list[PitfallDisplay]:
        return list_warnings(self.character, self.step, with_fixes=not self.postpones_fixes)

    @cached_property
    def odds(self) -> Odds:
        return find_odds(self.evaluation, self.step)

    @cached_property
    def remarks(self) -> list[Problem]:
        """What is still to do here, what the GM must allow, and what is worth knowing."""
        problems = self.evaluation.problems if self.is_review else self.step.problems
        warned = {(display.pitfall.key, display.pitfall.code) for display in self.warnings}
        problems = [problem for problem in problems if (problem.key, problem.code) not in warned]
        problems = [problem for problem in problems if not problem.is_moot]
        return [problem for problem in problems if not problem.broken and not (self.is_review and problem.todo)]

    @property
    def incomplete_steps(self) -> list[NavItem]:
        """Steps with answers missing. Outside the review, only later ones that the player had been through."""
        if self.is_review:
            return [item for item in self.nav_items if any(problem.todo for problem in item.errors)]
        return [
            item
            for item in self.nav_items
            if item.state == "open" and (item.number > self.current.number or self.is_rulings)
        ]

    @property
    def announcement(self) -> str:
        """What a screen reader says after each change."""
        budgets = [f"{' '.join(describe_balance(budget))}." for budget in self.step.budgets]
        errors = [display.problem.message for display in self.broken_rules]
        warnings = [f"Warning: {display.pitfall.message}" for display in self.warnings]
        return " ".join([self.outcome.news, *budgets, *errors, *warnings]).strip()
