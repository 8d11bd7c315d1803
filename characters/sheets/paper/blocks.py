"""Stat blocks to paste into a chat or a forum."""

import re
from collections.abc import Callable
from typing import NamedTuple

from characters.sheets.paper.order import Paper, Printed, mark
from characters.sheets.paper.prose import printable
from rulesets.core.sheet import Line, Section

BRIEF = Paper(story=False)
MARKUP = re.compile(r"[\\`*_\[\]<>#|~&@$^]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
"""What Markdown, or a chat's additions to it, would read as more than text."""
NUMBERED = re.compile(r"^(\d+)([.)])")


def _escaped(text: str) -> str:
    return NUMBERED.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", text))


class Notation(NamedTuple):
    escape: Callable[[str], str]
    title: str
    label: str
    between: str


PLAIN = Notation(str, "{}", "{}:", "\n")
MARKDOWN = Notation(_escaped, "## {}", "**{}:**", "\n\n")


def plain_text(printed: Printed, paper: Paper = BRIEF) -> str:
    """Of the paper's choices, only `story` and `secrets` count."""
    return _block(printed, paper, PLAIN)


def markdown(printed: Printed, paper: Paper = BRIEF) -> str:
    """Of the paper's choices, only `story` and `secrets` count."""
    return _block(printed, paper, MARKDOWN)


def _block(printed: Printed, paper: Paper, notation: Notation) -> str:
    def text(words: str) -> str:
        return notation.escape(" ".join(printable(words).split()))

    evaluation, sheet = printed.evaluation, printed.evaluation.sheet
    about = (evaluation.game.name, sheet.tagline, "" if evaluation.playable else "Draft, not yet legal")
    parts = [notation.title.format(text(sheet.name)), text(" · ".join(filter(None, about))), text(sheet.concept)]
    rulings = [Section("† Rulings", "facts", sheet.rulings)] if sheet.rulings else []
    for section in (*printed.chosen_sections(paper), *rulings):
        label = notation.label.format(text(section.title))
        if section.style == "prose":
            parts += [label, *(text(part) for line in section.lines for part in line.text.splitlines())]
        elif section.style == "list":
            parts.append("\n".join([label, *(f"- {text(_line(line))}" for line in section.lines)]))
        else:
            parts.append(f"{label} {text('; '.join(_line(line, section.style == 'facts') for line in section.lines))}")
    parts.append(text(printed.share_url))
    return notation.between.join(filter(None, parts)) + "\n"


def _line(line: Line, fact: bool = False) -> str:
    asides = ", ".join(filter(None, (line.note.strip("[]"), mark(line.source))))
    name = f"{line.name}:" if fact else f"{line.name}†" if line.ruling else line.name
    head = " ".join(filter(None, (name, line.shown, asides and f"({asides})")))
    return f"{head}: {line.text}" if line.text else head
