"""The notes area fills whatever room a page has left, which is known only once the page is laid out."""

from typing import Any

import pydyf  # type: ignore[import-untyped]
from weasyprint import Document, Page

MM = 96 / 25.4
"""WeasyPrint measures in CSS pixels, from the top left corner."""
POINT = 0.75
LINE_HEIGHT = 6.5 * MM
FOOT = 18 * MM
"""On a page that has no footer, the lines end this far above the edge."""


def measure_spare_room(front: Document) -> float:
    """Return the mm between the smallest notes area and the footer. It is negative if they overlap."""
    page = front.pages[0]
    if not {"foot", "notes"} <= page.anchors.keys():
        return -30.0  # They were pushed off the page, by how much is not known.
    return float(page.anchors["foot"][1] - page.anchors["notes"][3]) / MM


def stretch_notes_field(page: Page) -> None:
    """Extend a fillable sheet's notes field down to the footer."""
    for fields in page.forms.values():
        for index, (box, (left, top, right, _)) in enumerate(fields):
            if box.element_tag == "textarea":
                fields[index] = box, (left, top, right, _find_bottom(page))


def add_writing_lines(document: Document, pdf: Any) -> None:
    """Rule every notes area. WeasyPrint calls this just before it writes the PDF."""
    for page, reference in zip(document.pages, pdf.page_references, strict=True):
        if "notes" in page.anchors:
            lines = _draw_lines(page)
            pdf.add_object(lines)
            entry = pdf.objects[int(reference.split()[0])]
            entry["Contents"] = pydyf.Array([lines.reference, entry["Contents"]])
    # The anchors served to measure the page. Nothing links to them.
    pdf.catalog.get("Names", {}).pop("Dests", None)


def _find_bottom(page: Page) -> float:
    return float(page.anchors["foot"][1] if "foot" in page.anchors else page.height - FOOT)


def _draw_lines(page: Page) -> Any:
    stream = pydyf.Stream(compress=True)
    stream.begin_marked_content("Artifact")
    stream.push_state()
    stream.set_matrix(POINT, 0, 0, -POINT, 0, page.height * POINT)
    stream.set_color_rgb(0.76, 0.77, 0.79, stroke=True)
    stream.set_line_width(0.5)
    left, top, right, _ = page.anchors["notes"]
    bottom = _find_bottom(page)
    # Typed notes would not sit on the lines, so a form field gets only the last.
    count = 1 if any(page.forms.values()) else round((bottom - top) / LINE_HEIGHT)
    for line in range(count):
        y = bottom - line * (bottom - top) / count
        stream.move_to(left, y)
        stream.line_to(right, y)
        stream.stroke()
    stream.pop_state()
    stream.end_marked_content()
    return stream
