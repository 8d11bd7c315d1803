"""The points or money that questions draw on."""

from dataclasses import dataclass, field

from rulesets.core.words import Amount, counted, figure, plural


@dataclass(slots=True, eq=False)
class Budget:
    """Points or money that one or more questions draw on. Read it after the evaluation, when all of them have."""

    total: Amount
    unit: str
    source: str = ""
    """The key of the question that sets the total, if the player can change it."""
    charges: dict[str, Amount] = field(default_factory=dict)
    exact: bool = False
    """All of it must be spent."""
    rule: str = ""
    waived: bool = False
    gone: Amount = 0
    """What play has spent of it since. The budget is not judged on that, but nothing more can be bought with it."""

    @property
    def spent(self) -> Amount:
        return sum(self.charges.values())

    @property
    def left(self) -> Amount:
        return self.total - self.spent

    @property
    def available(self) -> Amount:
        left = self.left
        return max(left - self.gone, min(left, 0))

    @property
    def summary(self) -> str:
        return f"{figure(self.spent)} of {counted(self.total, self.unit)}"

    def refusal(self, price: Amount) -> str:
        """Say why one more thing at this price is out of reach, or return ""."""
        left = self.available
        if self.waived or price <= max(left, 0):
            return ""
        if self.exact and left <= 0:
            return f"No {plural(self.unit)} left"
        return f"Needs {counted(price - left, self.unit)} more than you have"
