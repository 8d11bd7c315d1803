"""Dice, and the placing of the scores that they gave."""

from itertools import zip_longest

from characters.campaigns.binding import may_reroll, may_type
from characters.campaigns.models import Campaign
from characters.wizard.controls.base import Control
from rulesets.core.questions import Dice, Option, Place
from rulesets.core.words import figure, signed


class DiceControl(Control):
    @property
    def dice(self) -> list[tuple[int | None, str, bool]]:
        """Each die as (face, caption, whether it is dropped). None is a die still to throw."""
        question: Dice = self.question
        faces = [*question.answer, *[None] * question.missing(question.answer)]
        captioned = zip_longest(faces, question.captions)
        return [(face, caption or "", place == question.dropped) for place, (face, caption) in enumerate(captioned)]

    @property
    def missing(self) -> int:
        return int(self.question.missing(self.question.answer))

    @property
    def dice_mark(self) -> str:
        return self.dice_log().mark(self.key) if self.question.answer else ""

    @property
    def can_type(self) -> bool:
        if self.question.once and self.dice_log().rolled_here(self.key):
            return False
        return may_type(self.seat) and (bool(self.missing) or may_reroll(self.seat, self.key))

    @property
    def reroll(self) -> str:
        """ "free", "never", or how a request stands: "unasked", "asked" or "refused"."""
        if self.question.once:
            return "never"
        if self.seat is None or may_reroll(self.seat, self.key):
            return "free"
        by_request = self.seat.campaign.rerolls == Campaign.Rerolls.REQUEST
        return str(self.seat.rerolls.get(self.key, "unasked")) if by_request else "never"

    @property
    def throws_seen(self) -> int:
        return sum(throw.key == self.key for throw in self.dice_log().throws)


class PlaceControl(Control):
    @property
    def placings(self) -> list[tuple[Option, list[tuple[int, str, str]]]]:
        """For each target, every different score as (score, as shown, "here" | "taken" | "free")."""
        question: Place = self.question
        show, placed = signed if question.signed else figure, list(question.answer.values())

        def state(target: str, score: int) -> str:
            if question.answer.get(target) == score:
                return "here"
            return "taken" if placed.count(score) >= question.scores.count(score) else "free"

        scores = sorted(set(question.scores), reverse=True)
        return [(each, [(score, show(score), state(each.id, score)) for score in scores]) for each in question.options]
