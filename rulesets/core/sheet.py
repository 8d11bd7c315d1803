"""A character sheet without its looks. The live sheet, the web sheet and the PDF all draw this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Text
from rulesets.core.search import name_sort_key
from rulesets.core.values import Value
from rulesets.core.words import figure, signed

Style = Literal["scores", "numbers", "list", "facts", "prose"]
"""In that order: large tiles, rows with a number, named entries with their text, labelled facts, and paragraphs."""


@dataclass(slots=True)
class Line:
    """One number, entry or fact on a sheet."""

    name: str
    shown: str = ""
    """The number as printed, with its sign or unit; or a fact's answer."""
    value: Value | None = None
    short: str = ""
    """An abbreviation of the name, for tiles."""
    note: str = ""
    text: str = ""
    source: str = ""
    pool: bool = False
    """It is spent in play, so paper needs a box for it."""
    ruling: str = ""
    """The rulings that made this number other than it is by default."""
    signed: bool = False
    entry: Entry | None = None
    carried: bool = False
    """It is gear, which the web sheet draws from the inventory."""


@dataclass(slots=True)
class Section:
    """A titled group of a sheet's lines."""

    title: str
    style: Style
    lines: list[Line]
    private: bool = False
    story: bool = False
    """It is background that is not needed in play, so a printed sheet may leave it out."""


@dataclass(slots=True)
class Sheet:
    """The sections and headline numbers of a sheet. A game's `lay_out` fills it in."""

    build: Build
    tags: list[str] = field(default_factory=list)
    """What the character is, such as its race and class."""
    key_numbers: list[Line] = field(default_factory=list)
    """The three or four numbers to show where there is no room for more."""
    reminders: list[str] = field(default_factory=list)
    """How the game rolls, in a sentence or two."""
    sections: list[Section] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.build.character.name or "Unnamed"

    @property
    def concept(self) -> str:
        return self.written("concept")

    @property
    def tagline(self) -> str:
        return " · ".join(filter(None, self.tags))

    @property
    def rulings(self) -> list[Line]:
        """The rulings that differ from the default."""
        return [
            Line(ruling.label, ruling.named(decision))
            for key, ruling in self.build.game.ruling.items()
            if (decision := self.build.rulings[key]) != ruling.default
        ]

    def written(self, key: str) -> str:
        question = self.build.questions.get(key)
        return str(question.answer) if isinstance(question, Text) else ""

    def section(self, title: str, style: Style, lines: Iterable[Line | None], *, private: bool = False) -> None:
        """Add a section, unless it would have no lines."""
        if kept := [line for line in lines if line]:
            self.sections.append(Section(title, style, kept, private))

    def number(
        self, key: str, short: str = "", *, sign: bool = False, unit: str = "", note: str = "", pool: bool = False
    ) -> Line | None:
        """Return the line for a value, or None where the character does not have it."""
        if key not in self.build.values:
            return None
        value = self.build.values[key]
        shown = f"{(signed if sign else figure)(value.total)} {unit}".rstrip()
        entry = self.build.library.entry_of(key)
        ruling = "; ".join(dict.fromkeys(term.ruling for term in value.terms if term.unusual))
        source = entry.source if entry else ""
        return Line(
            value.label, shown, value, short, note, source=source, pool=pool, ruling=ruling, signed=sign, entry=entry
        )

    def headline(self, *lines: Line | None) -> None:
        self.key_numbers = [line for line in lines if line]

    def entry(self, entry: Entry, *notes: str, count: int = 1, text: str = "") -> Line:
        keyterm = self.build.keyterms.get(entry.id) if entry.keyterm else ""
        name = f"{entry.name} ({keyterm})" if keyterm else entry.name
        bonuses = [self.build.library.describe_bonus(key, amount) for key, amount in entry.bonuses.items()]
        return Line(
            name,
            f"× {count}" if count > 1 else "",
            note=" · ".join(filter(None, (*notes, entry.detail, ", ".join(bonuses)))),
            text=" ".join(filter(None, (entry.text, text))),
            source=entry.source,
            entry=entry,
        )

    def gear(self) -> list[Line]:
        """Return a line for each item that is carried today."""
        held = self.build.holdings.values()
        return [replace(self.entry(each.entry, each.state, count=each.number), carried=True) for each in held]

    def inventory(self, kind: str, counts: Mapping[str, int]) -> list[Line]:
        """Return lines for what a shop sold at creation, sorted by name. `gear` gives today's inventory."""
        items = [(self.build.library[kind][key], count) for key, count in counts.items()]
        by_name = sorted(items, key=lambda pair: name_sort_key(pair[0].name))
        return [self.entry(item, count=count) for item, count in by_name]

    def facts(self, *keys: str) -> list[Line]:
        """Return lines for short written answers, under their questions' labels."""
        return [Line(self.build.questions[key].label, text) for key in keys if (text := self.written(key))]

    def add_common_sections(self) -> None:
        """Add sections for gear that the game has not listed, adjustments and waivers, and each long answer."""
        build = self.build
        if not any(line.carried for section in self.sections for line in section.lines):
            self.section("Gear", "list", self.gear())
        adjusted = [
            Line(each.label, note=build.library.describe_bonus(each.key, each.amount))
            for each in build.character.adjustments
        ]
        # Without a campaign's rulings there is no GM, so a waiver can only have come with an import.
        note = "Waived by the GM" + " (imported)" * (build.campaign_rules.rulings is None)
        waived = [Line(name, note=note) for key, name in build.game.rules.items() if not build.holds(key)]
        self.section("Adjustments and waivers" if waived else "Adjustments", "list", adjusted + waived)
        for question in build.questions.values():
            if isinstance(question, Text) and question.long and question.answer:
                lines = [Line("", text=question.answer)]
                self.sections.append(Section(question.label, "prose", lines, question.private, question.story))
