"""Words a roll or an award for Discord, within its sizes and its rules for names. What users wrote stays text."""

import re
import unicodedata
from typing import Any, NamedTuple

from rulesets.core.play.dice import Result
from rulesets.core.words import figure, signed

MOST_NAME = 80
MOST_TEXT = 1500
"""Discord takes 2,000 characters. This leaves room for an escaped name in front of the text."""
LONGEST_LABEL = 250
OWN_NAME = "Musterbook"
BARRED_NAME = re.compile(r"clyde|discord|[@#:]|```|^(?:everyone|here)$", re.IGNORECASE)
MARKUP = re.compile(r"[\\*_~`|<>#@:/.\[\]()-]")
"""These make Discord's emphasis, headings, lists, quotes, links, mentions, emoji and timestamps."""
SUPPRESS_EMBEDS = 1 << 2


class Message(NamedTuple):
    name: str
    """Whom it is posted under, as plain text."""
    text: str
    """Markdown, in which all that users wrote is escaped."""

    def build_payload(self, *, under_name: bool = True) -> dict[str, Any]:
        """Return the request's body. A name that Discord would not take stands in front of the text instead."""
        name = _clean(self.name, MOST_NAME)
        if under_name and name and not BARRED_NAME.search(name):
            message = {"username": name, "content": self.text}
        else:
            message = {"username": OWN_NAME, "content": f"**{escape(name) or 'Unnamed'}**\n{self.text}"}
        return message | {"allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}

    def join(self, later: "Message") -> "Message | None":
        """Return one message that says both, if they have one name and there is room."""
        text = f"{self.text}\n{later.text}"
        return Message(self.name, text) if later.name == self.name and _measure(text) <= MOST_TEXT else None


def escape(text: str) -> str:
    """Return text as one line of Markdown that shows it as it is. A long one is cut."""
    return MARKUP.sub(r"\\\g<0>", _clean(text, LONGEST_LABEL))


def describe_roll(result: Result) -> str:
    """Return a roll's total and, on a second line if there is room, how it came about."""
    notes = (escape(result.verdict), "real dice" if result.real else "")
    headline = " · ".join(filter(None, (f"{escape(result.label)}: **{figure(result.total)}**", *notes)))
    faces = (str(face.sign * face.shown) if face.counts else f"~~{face.shown}~~" for face in result.shown)
    terms = (f"{signed(amount)} {escape(label)}".rstrip() for label, amount in result.added)
    working = " ".join((escape(str(result.dice._replace(plus=0))), f"({', '.join(faces)})", *terms))
    whole = f"{headline}\n-# {working}"
    return whole if _measure(whole) <= MOST_TEXT else headline


def _clean(text: str, most: int) -> str:
    """Return one line of at most this size, without control characters or those that turn the writing round."""
    shown = (each for each in " ".join(text.split()) if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))
    line = "".join(shown).strip()
    if _measure(line) <= most:
        return line
    return line.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", errors="ignore") + "…"


def _measure(text: str) -> int:
    """Count UTF-16 units, which are never fewer than characters however Discord counts those."""
    return len(text.encode("utf-16-le")) // 2
