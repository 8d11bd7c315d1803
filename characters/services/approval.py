"""Whether a character is submitted, returned or approved, and what it asks of its GM."""

from dataclasses import dataclass
from functools import cached_property

from characters.models import Campaign, Character, Seat
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference, alters_build, differences
from rulesets.core.evaluation import evaluate
from rulesets.core.problems import Problem
from rulesets.core.questions import Question

STATE_LABELS = {
    "none": "Not submitted",
    "submitted": "Submitted",
    "returned": "Returned",
    "approved": "Approved",
    "changed": "Changed since approval",
}


@dataclass
class Approval:
    """A character's approval. It is given to one revision, and holds for later ones while they are the same build."""

    character: Character
    seat: Seat

    @cached_property
    def differences(self) -> list[Difference]:
        if self.seat.approved_file is None or self.seat.approved_file == self.character.file:
            return []
        return differences(evaluate(CharacterData.model_validate(self.seat.approved_file)), self.character.evaluation)

    @cached_property
    def state(self) -> str:
        if self.seat.review or self.seat.approved_file is None:
            return self.seat.review or "none"
        return "changed" if alters_build(self.differences) or not self.character.evaluation.playable else "approved"

    @property
    def name(self) -> str:
        return STATE_LABELS[self.state]

    @property
    def on_paper(self) -> str:
        return f"Approved at revision {self.seat.approved_revision}" if self.state == "approved" else self.name

    @property
    def can_submit(self) -> bool:
        return self.state in ("none", "returned", "changed") and self.character.evaluation.legal

    @property
    def asks(self) -> list[tuple[Problem, bool | None]]:
        """The problems that need the GM's consent, each with the answer so far."""
        asks = {problem.ask: problem for problem in self.character.evaluation.problems if problem.ask}
        return [(problem, self.seat.consents.get(ask)) for ask, problem in asks.items()]

    @property
    def reroll_requests(self) -> list[Question]:
        return [question for question, state in self._rerolls if state == "asked"]

    @property
    def answers(self) -> list[tuple[str, bool]]:
        """What the GM has allowed or refused. After approval, only a reroll that is still to be made is listed."""
        rerolls = [
            (f"A reroll of {each.label}", state == "granted") for each, state in self._rerolls if state != "asked"
        ]
        if self.state == "approved":
            return [(what, allowed) for what, allowed in rerolls if allowed]
        return rerolls + [(problem.subject, answer) for problem, answer in self.asks if answer is not None]

    @property
    def _rerolls(self) -> list[tuple[Question, str]]:
        """The dice whose reroll was asked for, each with its state. Only the policy of rerolls by request has any."""
        if self.seat.campaign.rerolls != Campaign.Rerolls.REQUEST:
            return []
        questions = self.character.evaluation.questions
        return [(questions[key], state) for key, state in self.seat.rerolls.items() if key in questions]

    @property
    def unanswered(self) -> int:
        return sum(answer is None for _, answer in self.asks)

    @property
    def open_asks(self) -> int:
        return self.unanswered + len(self.reroll_requests)


def get_approval(character: Character) -> Approval | None:
    """Return the character's approval, or None for an NPC or outside a campaign."""
    seat = character.current_seat
    return Approval(character, seat) if seat and not seat.npc else None
