"""Which sections stand where: in bands across the front page, in its two columns, or on the pages behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple

from rulesets.core.sheet import Line, Section

ACROSS, BAND_ROWS = 8, 2
NOTES = 26.0
"""The mm that empty rows leave to the notes, beyond their least."""
GROWTH = 36.0
"""The most mm by which empty rows lengthen the columns, unless the sheet is blank."""

# Guesses in mm at what sheet.css does. The laid-out page is measured, so a poor guess costs time and nothing else.
HEADING, NUMBER_ROW, TEXT_LINE, ENTRY_GAP = 10.0, 5.9, 3.9, 1.9
SPARE_ROW = 6.5
NARROW_LETTERS, WIDE_LETTERS = 44, 82


class Band(NamedTuple):
    section: Section
    rows: list[list[Line]]


@dataclass
class Column:
    letters: int
    sections: list[Section] = field(default_factory=list)
    height: float = 0

    def take(self, section: Section, room: float) -> int:
        """Takes as many lines as fit, and says how many."""
        height, count = self.height + HEADING, 0
        for line in section.lines:
            if (taller := height + self._height_of(line, section)) > room:
                break
            height, count = taller, count + 1
        if count < min(3, len(section.lines)):
            return 0
        self.sections.append(replace(section, lines=section.lines[:count]))
        self.height = height
        return count

    def holds(self, section: Section, room: float) -> bool:
        return Column(self.letters, height=self.height).take(section, room) == len(section.lines)

    def add_spare_rows(self, down_to: float) -> None:
        """Deals empty rows out among the sections that grow in play."""
        growing = [section for section in self.sections if _grows(section)]
        growing = growing or [section for section in self.sections if section.style == "list"][-1:]
        for section in islice(cycle(growing), max(int((down_to - self.height) / SPARE_ROW), 0)):
            section.lines.append(Line(""))
            self.height += SPARE_ROW

    def _height_of(self, line: Line, section: Section) -> float:
        if not (line.name or line.text):
            return SPARE_ROW
        head = f"{line.name} {line.note} {line.shown}".strip()
        lines = sum(ceil(len(text) / self.letters) for text in (head, *line.text.splitlines()))
        return (lines - 1) * TEXT_LINE + (NUMBER_ROW if section.style == "numbers" else TEXT_LINE + ENTRY_GAP)


@dataclass
class Arrangement:
    bands: list[Band]
    narrow: Column
    wide: Column
    behind: list[Section]

    @property
    def height(self) -> float:
        return max(self.narrow.height, self.wide.height)

    @property
    def left_over(self) -> int:
        return sum(len(section.lines) for section in self.behind)


def band_of(section: Section) -> Band | None:
    """Scores are drawn large, and so is any group of numbers with a pool in it."""
    large = section.style == "scores" or (section.style == "numbers" and any(line.pool for line in section.lines))
    rows = ceil(len(section.lines) / ACROSS)
    if not (large and 0 < rows <= BAND_ROWS):
        return None
    across = ceil(len(section.lines) / rows)
    return Band(section, [section.lines[row * across : (row + 1) * across] for row in range(rows)])


def _grows(section: Section) -> bool:
    """Entries are gained in play, and so are numbers named after entries, such as skills."""
    return any(line.source or not (line.name or line.text) for line in section.lines)


def arrange(sections: Sequence[Section], room: float, unused: Sequence[Section] = ()) -> Arrangement:
    """`room` is the columns' height in mm. Below zero, even the bands leave the front page.

    `unused` are lists that the character has nothing in yet. They are given a place where there is one.
    """
    plan = Arrangement([], Column(NARROW_LETTERS), Column(WIDE_LETTERS), [])
    # Numbers come first, so that a long list never crowds them off the front page.
    for section in sorted(sections, key=lambda section: (section.style == "prose", section.style == "list")):
        if room >= 0 and (band := band_of(section)):
            plan.bands.append(band)
            continue
        columns = [plan.wide, plan.narrow] if section.style in ("list", "prose") else [plan.narrow, plan.wide]
        if section.style == "prose" and plan.behind and plan.behind[-1].style == "prose":
            columns = []  # A story is read in order.
        whole = [column for column in columns if column.holds(section, room)]
        taken = (whole or columns)[0].take(section, room) if columns else 0
        if taken < len(section.lines):
            title = f"{section.title}, continued" if taken else section.title
            plan.behind.append(replace(section, title=title, lines=section.lines[taken:]))
    if not plan.behind:
        for section in unused:
            plan.wide.take(section, room - NOTES)
        blank = not any(line.shown for section in sections for line in section.lines)
        down_to = room if blank else max(plan.height, min(plan.height + GROWTH, room - NOTES))
        plan.narrow.add_spare_rows(down_to)
        plan.wide.add_spare_rows(down_to)
    return plan
