"""Paper sheets. Nothing here touches a database or a request, and WeasyPrint is loaded on first use."""

from characters.sheets.paper.jobs import render
from characters.sheets.paper.order import Paper, Pdf, Printed

__all__ = ["Paper", "Pdf", "Printed", "render"]
