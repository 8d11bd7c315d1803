"""Whether a character is submitted, returned or approved, and what it asks of its GM."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from characters.common.hashing import fingerprint
from characters.models import Campaign, Character, Seat
from rulesets.core.belongings import NO_BELONGINGS
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference, differences
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.problems import Problem
from rulesets.core.questions import Question
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.spending import BuildChange, classify_change

STATE_LABELS = {
    "none": "Not submitted",
    "submitted": "Submitted",
    "returned": "Returned",
    "approved": "Approved",
    "changed": "Changed since approval",
}
REROLL_ANSWERS = {True: "granted", False: "refused"}


@dataclass
class Approval:
    """A character's approval. It is given to one revision, and holds for later ones while they are the same build.

    Spending what the GM awarded counts as the same build, unless it asks for consent or the campaign reviews it.
    """

    character: Character
    seat: Seat

    @cached_property
    def _approved(self) -> Evaluation | None:
        """The version that was approved, or None if there is none or it is the present one."""
        file = self.seat.approved_file
        return None if file is None or file == self.character.file else self._evaluate(file)

    def _evaluate(self, file: dict[str, Any]) -> Evaluation:
        return evaluate(CharacterData.model_validate(file))

    @cached_property
    def _build(self) -> Evaluation:
        """The character without what play has done to its money and gear, which no approval is about."""
        if self.character.belongings:
            return evaluate(self.character.document.with_belongings(NO_BELONGINGS))
        return self.character.evaluation

    @cached_property
    def differences(self) -> list[Difference]:
        return differences(self._approved, self._build) if self._approved else []

    @cached_property
    def change(self) -> BuildChange:
        """What the player has done to the build since it was approved."""
        return classify_change(self._approved, self._build) if self._approved else BuildChange.NONE

    @cached_property
    def state(self) -> str:
        if self.seat.review or self.seat.approved_file is None:
            return self.seat.review or "none"
        needs_review = self.change is BuildChange.SPENDING and (self.seat.campaign.review_spending or self._choice_asks)
        is_changed = needs_review or self.change is BuildChange.REBUILD or not self.character.evaluation.playable
        return "changed" if is_changed else "approved"

    @property
    def _choice_asks(self) -> list[Problem]:
        """The unanswered asks that come of the player's choices, rather than of an item or of how it arrived."""
        problems = self.character.evaluation.problems
        return [problem for problem in problems if problem.severity == "ask" and problem.step != RULINGS_STEP]

    @property
    def has_news(self) -> bool:
        """Whether it is approved, with spending that the GM has not seen."""
        return self.state == "approved" and (self.seat.seen_file is not None or self.change is BuildChange.SPENDING)

    def has_news_after(self, grant: Evaluation) -> bool:
        """Tell whether there is still news after a GM's change, which may have undone the advance that held it."""
        if not self.has_news or len(grant.character.advances) >= len(self.character.document.advances):
            return self.has_news
        seen = self._evaluate(self.seat.seen_file or self.seat.approved_file or self.character.file)
        return classify_change(seen, grant) is not BuildChange.NONE

    @property
    def digest(self) -> list[Difference]:
        """What has changed since the GM last approved it or marked it as seen."""
        if self.seat.seen_file is None:
            return self.differences
        return differences(self._evaluate(self.seat.seen_file), self._build)

    @property
    def is_waiting(self) -> bool:
        """Whether it waits for the GM's verdict. A finished character does so even if it was never submitted."""
        return self.state in ("submitted", "changed") or (self.state == "none" and self.character.is_finished)

    @property
    def needs_only_a_yes(self) -> bool:
        """Whether "Approve all" covers it."""
        return self.is_waiting and self.character.evaluation.legal and not self.open_asks

    @property
    def mark(self) -> str:
        """The character and its revision, as a form that acts on several characters posts them."""
        return f"{self.character.pk} {self.character.revision}"

    @property
    def name(self) -> str:
        return STATE_LABELS[self.state]

    @property
    def on_paper(self) -> str:
        return f"Approved at revision {self.seat.approved_revision}" if self.state == "approved" else self.name

    @property
    def is_draft(self) -> bool:
        """Whether its player has never finished it. Such a character cannot be approved, however legal it is."""
        return self.character.finished_at is None and self.seat.approved_file is None

    @property
    def can_submit(self) -> bool:
        return self.state in ("none", "returned", "changed") and self.character.evaluation.legal

    @property
    def asks(self) -> list[tuple[Problem, bool | None]]:
        """The problems that need the GM's consent, each with the answer so far."""
        asks = {problem.ask: problem for problem in self.character.evaluation.problems if problem.ask}
        return [(problem, self.seat.consents.get(ask)) for ask, problem in asks.items()]

    @property
    def answers(self) -> list[tuple[str, bool]]:
        """What the GM has allowed or refused. After approval, only a reroll that is still to be made is listed."""
        rerolls = [(f"A reroll of {each.label}", answer) for each, answer in self.rerolls if answer is not None]
        if self.state == "approved":
            return [(what, allowed) for what, allowed in rerolls if allowed]
        return rerolls + [(problem.subject, answer) for problem, answer in self.asks if answer is not None]

    @property
    def rerolls(self) -> list[tuple[Question, bool | None]]:
        """The dice whose reroll was asked for and not yet made, each with the answer so far."""
        if self.seat.campaign.rerolls != Campaign.Rerolls.REQUEST:
            return []
        questions = self.character.evaluation.questions
        answers = {state: answer for answer, state in REROLL_ANSWERS.items()}
        return [(questions[key], answers.get(state)) for key, state in self.seat.rerolls.items() if key in questions]

    @property
    def unanswered(self) -> int:
        return sum(answer is None for _, answer in self.asks)

    @property
    def open_asks(self) -> int:
        return self.unanswered + sum(answer is None for _, answer in self.rerolls)


def fingerprint_answers(character: Character) -> str:
    """Return a fingerprint that changes when the GM answers an ask or waives a rule, or "" if no GM can."""
    seat = character.current_seat
    return fingerprint([seat.rerolls, seat.consents, seat.waived]) if seat and not seat.npc else ""


def get_approval(character: Character) -> Approval | None:
    """Return the character's approval, or None for an NPC or outside a campaign."""
    seat = character.current_seat
    return Approval(character, seat) if seat and not seat.npc else None
