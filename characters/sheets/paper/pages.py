"""One character's pages: a front page that is complete in itself, and as many behind it as the rest needs."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace

from weasyprint import Document

from characters.sheets.paper import press
from characters.sheets.paper.fitting import front_page
from characters.sheets.paper.order import Paper, Printed, mark
from rulesets.core.sheet import Line, Section
from rulesets.core.values import Value

FIELD_LETTERS, FIELD_LINES = 120, 2
"""What the notes field is sure to show without scrolling."""


def pages(printed: Printed, paper: Paper, place: int = 1) -> list[Document]:
    """`place` is the character's place in the file, which keeps its form fields apart from the others'."""
    evaluation, sections = printed.evaluation, printed.chosen_sections(paper)
    if paper.fillable and not _fits_field(printed.notes):
        sections.append(Section("Play notes", "prose", [Line("", text=printed.notes)]))
        printed = replace(printed, notes="")
    context = {
        "printed": printed,
        "sheet": evaluation.sheet,
        "place": place,
        "pools": printed.pools,
        "draft": not evaluation.playable,
        "portrait": portrait_of(printed),
        "qr": _qr(printed.share_url),
        "stamp": _stamp(printed),
        "key_numbers": {line.name for line in evaluation.sheet.key_numbers},
        "unofficial": any(mark(line.source) for section in sections for line in section.lines),
    }
    front, behind = front_page(evaluation.game, paper, sections, context)
    working = _working(sections) if paper.working else []
    if not (behind or working):
        return [front]
    return [front, press.lay_out("behind", evaluation.game, paper, sections=behind, working=working, **context)]


def portrait_of(printed: Printed) -> str:
    return f"data:image/jpeg;base64,{b64encode(printed.portrait).decode()}" if printed.portrait else ""


def _qr(url: str) -> str:
    if not url:
        return ""
    import segno

    # As a picture it is drawn at once. As a drawing it is hundreds of strokes.
    return str(segno.make_qr(url).png_data_uri(scale=8, border=0))


def _stamp(printed: Printed) -> str:
    revision = "" if printed.revision is None else f"Revision {printed.revision}"
    date = f"{printed.date.day} {printed.date:%B %Y}" if printed.date else ""
    return " · ".join(filter(None, (printed.approval, printed.dice_note, revision, date)))


def _fits_field(notes: str) -> bool:
    """A field has one font, the Latin one."""
    short = len(notes) <= FIELD_LETTERS and len(notes.splitlines()) <= FIELD_LINES
    return short and notes.encode("cp1252", "ignore").decode("cp1252") == notes


def _working(sections: Sequence[Section]) -> list[tuple[Line, Value]]:
    found = {line.value.key: (line, line.value) for section in sections for line in section.lines if line.value}
    return list(found.values())
