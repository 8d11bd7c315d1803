"""Reads the value of one cell: text, a yes or no, a cost, or a list of names with numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from rulesets.core import limits
from rulesets.core.entries import ALL, Kind
from rulesets.core.file import UNSTORABLE
from rulesets.core.packs.report import PackReport
from rulesets.core.words import plural, quoted

KeyLookup = Callable[[str], str | None]
"""A function from a name in a cell to its key, or to None."""

BLANKS = {"", "-", "--", "–", "—", "n/a"}
YES = {"yes", "y", "x", "true", "1"}
NO = {"no", "n", "false", "0"}

AMOUNT = r"(?P<amount>[+-]?(?<![\d.])\d{1,9})"
PAIR_PATTERNS = (
    re.compile(rf"{AMOUNT} (?P<name>[^\W\d].*)"),  # +1 Strength
    re.compile(rf"(?P<name>.*?[^\s:+-]):? ?{AMOUNT}"),  # Strength +1, or hp: 2
)
POOL_AMOUNT = r"(?P<amount>all\b|(?:\d|d[\d%])\w*%?(?: ?[-+] ?(?:\d|d[\d%])\w*%?)*)"
"""This matches "all", a number, and whatever may be dice. The library judges the dice."""
POOL_PATTERNS = (
    re.compile(rf"\+?{POOL_AMOUNT} (?:of |from |to )?(?:your )?(?P<name>[^\W\d].*)", re.IGNORECASE),  # 2d4 HP
    re.compile(rf"(?P<name>.*?[^\s:+])(?:: ?| )\+?{POOL_AMOUNT}", re.IGNORECASE),  # Focus 1, or hp: all
)
NUMBER_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"(?P<whole>[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+))"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<power>e[+-]?\d\d?)?"
    )
    for mark, thousands in (".,", ",.")
}
MAX_DECIMALS = 9
"""Decimals beyond these come from a computer's arithmetic, as in 0.30000000000000004."""

FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
"""Apostrophes count as part of a formula's start, so that the one we add can be told from the writer's own."""
INNER_FORMULA = r"""(?=[ "']*+(?:[=@]|[-+][^;\n]{0,2000}[(|!]))"""
"""An Excel that splits at semicolons starts a cell after each one, and after a line break. "+2 Wit" can run nothing."""


class CellError(ValueError):
    """A cell cannot be read. The message says why."""


class BrokenCell(NamedTuple):
    """A cell whose value the spreadsheet has lost. It is a fault only in a column that is read."""

    fault: str

    def __str__(self) -> str:
        return "a date or error"


def fold_name(name: str) -> str:
    """Return the same text for spellings that differ only in letter case, spacing or the shape of an apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def escape_formulas(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula, if it found it in a CSV file."""
    text = re.sub(rf"([;\n]){INNER_FORMULA}", r"\1'", text)
    return f"'{text}" if FORMULA.match(text) and not re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", text) else text


def unescape_formulas(text: str) -> str:
    if "'" not in text:
        return text
    text = re.sub(rf"([;\n])'{INNER_FORMULA}", r"\1", text)
    return text.removeprefix("'") if FORMULA.match(text) else text


def is_blank(value: Any) -> bool:
    return isinstance(value, str) and fold_name(value) in BLANKS


def check_intact(value: Any) -> None:
    if isinstance(value, BrokenCell):
        raise CellError(value.fault)
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise CellError("It holds a null or half a Unicode character.")


def parse_text(value: Any) -> str:
    check_intact(value)
    if isinstance(value, dict | list):
        raise CellError("It must be text, in quotes.")
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()


def parse_line(value: Any) -> str:
    return re.sub(r"[\t\r\n\xa0]+", " ", parse_text(value))


def parse_yes_no(value: Any) -> bool:
    word = fold_name(parse_text(value))
    if word not in YES | NO | BLANKS:
        raise CellError(f"Write yes or no, not {quoted(value)}.")
    return word in YES


def parse_uses(value: Any) -> int:
    """Read "3" or "3 doses"."""
    text = parse_line(value)
    if is_blank(text):
        return 0
    if not (found := re.fullmatch(r"(\d{1,9}) ?[^\W\d]*", text)):
        raise CellError(f"Write a whole number, such as 3, not {quoted(value)}.")
    return int(found[1])


def parse_list(value: Any) -> list[str]:
    """Read names with commas or semicolons between them."""
    if is_blank(value):
        return []
    names = map(parse_line, value) if isinstance(value, list) else re.split(r"[,;\n]", parse_text(value))
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def parse_pools(value: Any, find_key: KeyLookup, example: str) -> dict[str, Any]:
    """Read pools with amounts, each of which is a number, "all" or dice."""
    return _collect_pairs(value, find_key, lambda text: _split_pools(text, example))


def parse_pairs(value: Any, find_key: KeyLookup, example: str) -> dict[str, Any]:
    """Read names with numbers."""
    return _collect_pairs(value, find_key, lambda text: _split_pairs(text, find_key, example))


def _collect_pairs(
    value: Any, find_key: KeyLookup, split: Callable[[str], Iterator[tuple[str, int | str]]]
) -> dict[str, Any]:
    """Return a cell's pairs by key. An unknown name is kept, for the library to say what is wrong with it."""
    if is_blank(value):
        return {}
    if isinstance(value, list):
        raise CellError("It must be an object, in { }.")
    found: dict[str, Any] = {}
    for name, amount in value.items() if isinstance(value, dict) else split(_read_pairs_text(value)):
        key = find_key(name) or name.strip()
        if key in found:
            raise CellError(f"{quoted(name)} is listed twice.")
        found[key] = amount
    return found


def _read_pairs_text(value: Any) -> str:
    text = parse_text(value)
    if len(text) > limits.ENTRY_TEXT:
        raise CellError(f"It is longer than {limits.ENTRY_TEXT:,} characters.")
    return text


def _split_pools(text: str, example: str) -> Iterator[tuple[str, int | str]]:
    for part in filter(str.strip, re.split(r"[;,\n]| and ", re.sub("[−–]", "-", text))):
        piece = " ".join(part.split())
        matches = (pattern.fullmatch(piece) for pattern in POOL_PATTERNS if len(piece) <= limits.LINE)
        if not (found := next(filter(None, matches), None)):
            raise CellError(f"{quoted(piece)} is not a pool with an amount. Write it like {example}.")
        yield found["name"], parse_amount(found["amount"])


def parse_amount(text: str) -> int | str:
    """Read an amount of a pool. What is neither a number nor "all" is kept as text, since it may be dice."""
    if text.isdecimal():
        return int(text)
    return ALL if text.lower() == ALL else text


def _split_pairs(text: str, find_key: KeyLookup, example: str) -> Iterator[tuple[str, int]]:
    for part in re.split(r"[;\n]", re.sub("[−–](?=[0-9])", "-", text)):
        # A name may have a comma of its own.
        whole = _parse_pair(part, find_key)
        for piece in filter(str.strip, [part] if whole and find_key(whole[0]) else part.split(",")):
            if not (pair := _parse_pair(piece, find_key)):
                raise CellError(f"{quoted(piece.strip())} is not a name with a whole number. Write it like {example}.")
            yield pair


def _parse_pair(text: str, find_key: KeyLookup) -> tuple[str, int] | None:
    matches = filter(None, (pattern.fullmatch(" ".join(text.split())) for pattern in PAIR_PATTERNS))
    pairs = [(found["name"], int(found["amount"])) for found in matches]
    return max(pairs, key=lambda pair: bool(find_key(pair[0])), default=None)


class CostParser:
    """Reads a file's costs. Those that can be read only one way show the decimal mark for one such as "1.234"."""

    def __init__(self, costs: Iterable[tuple[Kind, Any]], report: PackReport) -> None:
        self._report = report
        found = (parse_number(cost, kind) for kind, cost in costs if isinstance(cost, str))
        marks = {mark for numbers in found if len(numbers) == 1 for mark in numbers}
        self._mark = marks.pop() if len(marks) == 1 else None

    def parse(self, cost: Any, kind: Kind) -> Decimal | None:
        if isinstance(cost, int | float) and not isinstance(cost, bool):
            return _trim_decimals(Decimal(str(cost)))
        if is_blank(cost):
            return None
        numbers = parse_number(cost, kind) if isinstance(cost, str) else {}
        if not numbers:
            unit = f" of {plural(kind.unit)}" if kind.unit else ""
            raise CellError(f"{quoted(cost)} is not a number{unit}.")
        least = min(numbers.values())
        most = max(numbers.values())
        if least == most:
            return least
        if self._mark:
            return numbers[self._mark]
        if kind.fractional_cost:
            raise CellError(
                f"{quoted(cost)} could be {most} or a fraction. Write {most}, or {least:.4f} for the fraction."
            )
        self._report.add_note("These costs are whole, so a point or comma before three digits was read as thousands.")
        return most


def parse_number(cost: str, kind: Kind) -> dict[str, Decimal]:
    """Return the cost under each decimal mark with which it makes sense."""
    if len(cost) > limits.LINE:
        return {}
    text = fold_name(cost)
    for unit in fold_name(kind.unit).split("|"):
        text = text.removesuffix(unit).strip()
    text = "0" if text == "free" else text
    numbers = {}
    for mark, pattern in NUMBER_BY_DECIMAL_MARK.items():
        if (found := pattern.fullmatch(text)) and re.search(r"\d", found["whole"] + (found["fraction"] or "")):
            whole = re.sub("[., ']", "", found["whole"])
            numbers[mark] = _trim_decimals(Decimal(f"{whole}.{found['fraction'] or 0}{found['power'] or ''}"))
    return numbers


def _trim_decimals(number: Decimal) -> Decimal:
    """Drop rounding noise and trailing zeros. A number that is out of range is left for the entry's own check."""
    if not number.is_finite() or number.adjusted() > MAX_DECIMALS:
        return number
    return Decimal(f"{round(number, MAX_DECIMALS).normalize() + 0:f}")
