"""Where a character stands between advances, and what the next one could bring."""

from dataclasses import dataclass
from functools import cached_property

from rulesets.core import career
from rulesets.core.differences import Difference, number_differences
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Step
from rulesets.core.words import counted


@dataclass
class AdvancePreview:
    evaluation: Evaluation

    @cached_property
    def _next_evaluation(self) -> Evaluation:
        character = career.append_advance(self.evaluation.character)
        return evaluate(character)

    @property
    def step(self) -> Step:
        """The next advance, with nothing chosen in it."""
        return career.list_steps(self._next_evaluation)[-1]

    @property
    def capped(self) -> bool:
        return career.find_step_over_cap(self._next_evaluation) is not None

    @property
    def bank(self) -> list[str]:
        return [counted(left, unit) for unit, left in career.count_banked(self.evaluation).items()]

    @property
    def reminders(self) -> list[str]:
        return career.award_reminders(self.evaluation)

    @property
    def changes(self) -> list[Difference]:
        """What the next level brings by itself."""
        return number_differences(self.evaluation, self._next_evaluation)
