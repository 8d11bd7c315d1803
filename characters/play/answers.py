"""How a live page answers a press: with itself as it now stands, or without JavaScript by a redirect."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from characters.play.forms import ActForm
from characters.refusal import Refused, Stale

DIE_SIDES = (4, 6, 8, 10, 12, 20)
Acts = Mapping[str, tuple[type[ActForm], Callable[..., object]]]


def wants_fragment(request: HttpRequest) -> bool:
    return "Musterbook-Live" in request.headers


def status_of(refusal: Refused) -> int:
    return 409 if isinstance(refusal, Stale) else 422


def answer(
    request: HttpRequest, known: Acts, name: str, actor: Any, show: Callable[..., HttpResponse], back: str
) -> HttpResponse:
    if name not in known:
        raise Http404
    form, function = known[name]
    try:
        function(actor, **form.arguments(request))
    except Refused as refusal:
        return show(request, actor, status_of(refusal), refusal=str(refusal), typed={name: request.POST})
    return show(request, actor) if wants_fragment(request) else redirect(back)
