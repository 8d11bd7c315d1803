"""Writes stat blocks to paste into a chat or a forum."""

import re
from collections.abc import Callable
from typing import NamedTuple

from characters.sheets.paper.templating import strip_controls
from characters.sheets.paper.types import Paper, Printed, source_label
from rulesets.core.sheet import Line, Section

BRIEF = Paper(story=False)
MARKUP = re.compile(r"[\\`*_\[\]<>#|~&@$^]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
"""Markdown, or a chat's additions to it, would read these as more than text."""
NUMBERED = re.compile(r"^(\d+)([.)])")


def _escape_markdown(text: str) -> str:
    return NUMBERED.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", text))


class Notation(NamedTuple):
    escape: Callable[[str], str]
    title: str
    label: str
    between: str


PLAIN = Notation(str, "{}", "{}:", "\n")
MARKDOWN = Notation(_escape_markdown, "## {}", "**{}:**", "\n\n")


def plain_text(printed: Printed, paper: Paper = BRIEF) -> str:
    """Write a stat block in plain text. Of the print options, only `story` and `secrets` count."""
    return _write_block(printed, paper, PLAIN)


def markdown(printed: Printed, paper: Paper = BRIEF) -> str:
    """Write a stat block in Markdown. Of the print options, only `story` and `secrets` count."""
    return _write_block(printed, paper, MARKDOWN)


def _write_block(printed: Printed, paper: Paper, notation: Notation) -> str:
    def text(words: str) -> str:
        return notation.escape(" ".join(strip_controls(words).split()))

    evaluation = printed.evaluation
    sheet = evaluation.sheet
    about = (evaluation.game.name, sheet.tagline, "" if evaluation.playable else "Draft, not yet legal")
    parts = [notation.title.format(text(sheet.name)), text(" · ".join(filter(None, about))), text(sheet.concept)]
    rulings = [Section("† Rulings", "facts", sheet.rulings)] if sheet.rulings else []
    for section in (*printed.chosen_sections(paper), *rulings):
        label = notation.label.format(text(section.title))
        if section.style == "prose":
            parts += [label, *(text(part) for line in section.lines for part in line.text.splitlines())]
        elif section.style == "list":
            parts.append("\n".join([label, *(f"- {text(_format_line(line))}" for line in section.lines)]))
        else:
            lines = "; ".join(_format_line(line, section.style == "facts") for line in section.lines)
            parts.append(f"{label} {text(lines)}")
    parts.append(text(printed.share_url))
    return notation.between.join(filter(None, parts)) + "\n"


def _format_line(line: Line, fact: bool = False) -> str:
    asides = ", ".join(filter(None, (line.note, source_label(line.source))))
    name = f"{line.name}:" if fact else f"{line.name}†" if line.ruling else line.name
    head = " ".join(filter(None, (name, line.shown, asides and f"({asides})")))
    return f"{head}: {line.text}" if line.text else head
