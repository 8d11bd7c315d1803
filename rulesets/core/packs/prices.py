"""Costs as people write them, on either side of the decimal comma."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from rulesets.core import limits
from rulesets.core.entries import Kind
from rulesets.core.packs.cells import CellError, is_blank
from rulesets.core.packs.names import folded
from rulesets.core.packs.reading import Report
from rulesets.core.words import plural, quoted

NUMBER = {
    mark: re.compile(
        rf"(?P<whole>[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}))"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<power>e[+-]?\d\d?)?"
    )
    for mark, other in (".,", ",.")
}
"""By decimal mark. The whole part is plain, in thousands, or in lakhs."""
NOISE = 9
"""Decimals beyond these come from a computer's arithmetic, as in 0.30000000000000004."""


class Prices:
    """Reads "1.234" by what the file's other costs show of its decimal mark."""

    def __init__(self, costs: Iterable[tuple[Kind, Any]], report: Report) -> None:
        self._report = report
        found = (_readings(cost, kind) for kind, cost in costs if isinstance(cost, str))
        marks = {mark for readings in found if len(readings) == 1 for mark in readings}
        self._mark = marks.pop() if len(marks) == 1 else None

    def read(self, cost: Any, kind: Kind) -> Decimal | None:
        if isinstance(cost, int | float) and not isinstance(cost, bool):
            return _exact(Decimal(str(cost)))
        if is_blank(cost):
            return None
        readings = _readings(cost, kind) if isinstance(cost, str) else {}
        if not readings:
            unit = f" of {plural(kind.unit)}" if kind.unit else ""
            raise CellError(f"{quoted(cost)} is not a number{unit}.")
        least, most = min(readings.values()), max(readings.values())
        if least == most:
            return least
        if self._mark:
            return readings[self._mark]
        if kind.fractional_cost:
            raise CellError(
                f"{quoted(cost)} could be {most} or a fraction. Write {most}, or {least:.4f} for the fraction."
            )
        self._report.note("These costs are whole, so a point or comma before three digits was read as thousands.")
        return most


def unmistakable(cost: Decimal, kind: Kind) -> Decimal:
    """With a fourth decimal, where three could be taken for thousands."""
    plain = Decimal(f"{cost.normalize():f}")
    return plain if len(set(_readings(str(plain), kind).values())) == 1 else Decimal(f"{plain:.4f}")


def _readings(cost: str, kind: Kind) -> dict[str, Decimal]:
    """The number under each decimal mark with which it makes sense."""
    if len(cost) > limits.LINE:
        return {}
    text = folded(cost).replace("−", "-")
    for unit in sorted(folded(kind.unit).split("|"), key=len, reverse=True):
        if unit and unit in text:
            text = text.removesuffix(f"{unit}.").removesuffix(unit).removeprefix(unit).strip()
    text = "0" if text == "free" else text
    readings = {}
    for mark, pattern in NUMBER.items():
        if (found := pattern.fullmatch(text)) and re.search(r"\d", found["whole"] + (found["fraction"] or "")):
            whole = re.sub("[., ']", "", found["whole"])
            readings[mark] = _exact(Decimal(f"{whole}.{found['fraction'] or 0}{found['power'] or ''}"))
    return readings


def _exact(number: Decimal) -> Decimal:
    """Without noise or trailing zeros. What is out of range is left for the entry's own check."""
    if not number.is_finite() or number.adjusted() > NOISE:
        return number
    return Decimal(f"{round(number, NOISE).normalize() + 0:f}")
