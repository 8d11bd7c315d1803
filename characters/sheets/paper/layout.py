"""Decides where each section goes: in a band across the front page, in one of its two columns, or on a later page.

Heights are guesses in mm at what sheet.css does. The page is measured afterwards, so a poor guess loses nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple

from rulesets.core.sheet import Line, Section

TILES_ACROSS = 8
BAND_ROWS = 2
SPARE_ROW = 6.5
NOTES = 26.0
"""Empty rows leave this much to the notes area, beyond its least height."""
GROWTH = 36.0
"""Empty rows lengthen the columns by at most this much, unless the sheet is blank."""


class Spacing(NamedTuple):
    """The heights of a page's parts, and the number of letters that fit across each column."""

    heading: float
    number_row: float
    text_line: float
    entry_gap: float
    narrow_letters: int
    wide_letters: int
    gain: float = 0
    """The columns gain this much from a smaller banner, bands and notes."""
    tight: bool = False
    """An entry's text runs on from its name."""


ROOMY = Spacing(10.0, 5.9, 3.9, 1.7, 44, 82)
TIGHT = Spacing(8.2, 4.6, 3.5, 1.0, 48, 88, gain=25, tight=True)


class Band(NamedTuple):
    """A section that is drawn as rows of large tiles across the page."""

    section: Section
    rows: list[list[Line]]


@dataclass
class PageColumn:
    spacing: Spacing
    letters: int
    sections: list[Section] = field(default_factory=list)
    height: float = 0

    def take(self, section: Section, room: float) -> int:
        """Add as many of the section's lines as fit, and return how many."""
        height = self.height + self.spacing.heading
        count = 0
        for line in section.lines:
            if (taller := height + self._estimate_height(line, section)) > room:
                break
            height = taller
            count += 1
        if count < min(3, len(section.lines)):
            return 0
        self.sections.append(replace(section, lines=section.lines[:count]))
        self.height = height
        return count

    def has_room_for(self, section: Section, room: float) -> bool:
        return replace(self, sections=[]).take(section, room) == len(section.lines)

    def add_spare_rows(self, down_to: float) -> None:
        """Share empty rows among the sections that grow in play. The first is the main one, and gets three shares."""
        growing = [section for section in self.sections if _grows_in_play(section)]
        growing = growing or [section for section in self.sections if section.style == "list"][-1:]
        for section in islice(cycle(growing[:1] * 2 + growing), int(max(down_to - self.height, 0) / SPARE_ROW)):
            section.lines.append(Line(""))
            self.height += SPARE_ROW

    def _estimate_height(self, line: Line, section: Section) -> float:
        if not (line.name or line.text):
            return SPARE_ROW
        spacing = self.spacing
        head = f"{line.name} {line.note} {line.shown}".strip()
        if section.style == "list":
            head += f" {line.source}"
        texts = [f"{head} {line.text}"] if spacing.tight and head else [head, *line.text.splitlines()]
        texts.append(line.ruling)
        lines = sum(ceil(len(text) / self.letters) for text in texts)
        first = spacing.number_row if section.style in ("numbers", "facts") else spacing.text_line + spacing.entry_gap
        return first + (lines - 1) * spacing.text_line


@dataclass
class PagePlan:
    spacing: Spacing
    narrow: PageColumn
    wide: PageColumn
    bands: list[Band] = field(default_factory=list)
    behind: list[Section] = field(default_factory=list)

    @property
    def height(self) -> float:
        return max(self.narrow.height, self.wide.height)

    @property
    def left_over(self) -> int:
        return sum(len(section.lines) for section in self.behind)


def make_band(section: Section) -> Band | None:
    """Return the section as a band if it holds scores, or numbers with a pool among them, and is short enough."""
    large = section.style == "scores" or (section.style == "numbers" and any(line.pool for line in section.lines))
    rows = ceil(len(section.lines) / TILES_ACROSS)
    if not (large and 0 < rows <= BAND_ROWS):
        return None
    across = ceil(len(section.lines) / rows)
    return Band(section, [section.lines[row * across : (row + 1) * across] for row in range(rows)])


def plan_front_page(sections: Sequence[Section], room: float, unused: Sequence[Section]) -> PagePlan:
    """Place the sections with roomy spacing, or with tight spacing if that keeps more on the front page.

    `room` is the height of roomy columns. If there is none even for tight ones, the bands too leave the front page.
    `unused` are lists that the character has nothing in yet. They are given a place where there is one.
    """
    plan = _place_sections(sections, room, ROOMY)
    if plan.behind:
        tight = _place_sections(sections, room + TIGHT.gain, TIGHT)
        # A story that needs a second page anyway is no reason to crowd the first.
        if not tight.behind or any(section.style != "prose" for section in plan.behind):
            plan = tight
            room += TIGHT.gain
    for section in unused:
        plan.wide.take(section, room - NOTES)
    blank = not any(line.shown for section in sections for line in section.lines)
    growth = GROWTH if any(map(_grows_in_play, plan.narrow.sections)) else 0
    down_to = room if blank else max(plan.height, min(plan.height + growth, room - NOTES))
    if all(section.style == "prose" for section in plan.behind):
        plan.narrow.add_spare_rows(down_to)
        plan.wide.add_spare_rows(down_to)
    return plan


def _place_sections(sections: Sequence[Section], room: float, spacing: Spacing) -> PagePlan:
    plan = PagePlan(spacing, PageColumn(spacing, spacing.narrow_letters), PageColumn(spacing, spacing.wide_letters))
    # Numbers come first, so that a long list never crowds them off the front page.
    for section in sorted(sections, key=lambda section: (section.style == "prose", section.style == "list")):
        if room >= 0 and (band := make_band(section)):
            plan.bands.append(band)
            continue
        columns = [plan.wide, plan.narrow] if section.style in ("list", "prose") else [plan.narrow, plan.wide]
        if section.style == "prose" and plan.behind and plan.behind[-1].style == "prose":
            columns = []  # A story is read in order.
        whole = [column for column in columns if column.has_room_for(section, room)]
        taken = (whole or columns)[0].take(section, room) if columns else 0
        if taken < len(section.lines):
            title = f"{section.title}, continued" if taken else section.title
            plan.behind.append(replace(section, title=title, lines=section.lines[taken:]))
    return plan


def _grows_in_play(section: Section) -> bool:
    """Say whether a section may gain lines: entries do, and so do numbers named after entries, such as skills."""
    return any(line.source or not (line.name or line.text) for line in section.lines)
