"""What a browser is given: the file, or a page that says why not."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.common.errors import Refused, TooMany
from characters.common.http import download_response
from characters.services import rates
from characters.sheets.paper import Pdf
from characters.sheets.printing.pdfs import NoPango

View = Callable[..., HttpResponse]
MOST_NAMED = 12


def explained(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except NoPango as advice:
            return render(request, "printing/no_pango.html", {"advice": advice})
        except TooMany:
            return rates.too_many(request, "pdf")
        except Refused as refusal:
            return render(request, "printing/refused.html", {"refusal": refusal}, status=400)

    return answer


def deliver(request: HttpRequest, pdf: Pdf, name: str) -> HttpResponse:
    """A download cannot carry a warning, so a file with boxes in it comes after a page that does."""
    if pdf.undrawable and "anyway" not in request.GET:
        return render(request, "printing/undrawable.html", {"name": name, **lacking(pdf.undrawable)})
    return download_response(pdf.data, "application/pdf", name, "pdf")


def lacking(undrawable: str) -> dict[str, Any]:
    """For printing/lacking.html."""
    named = [(each, f"U+{ord(each):04X}") for each in undrawable[:MOST_NAMED]]
    return {"lacking": named, "more_lacking": len(undrawable) - len(named)}
