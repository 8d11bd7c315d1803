"""Makes PDFs and stat blocks. Nothing here touches a database or a request, and WeasyPrint is loaded on first use."""

from characters.sheets.paper.rendering import render, render_blank, render_cards, render_party
from characters.sheets.paper.types import Paper, Pdf, Printed

__all__ = ["Paper", "Pdf", "Printed", "render", "render_blank", "render_cards", "render_party"]
