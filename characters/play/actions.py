"""How a live page answers a press: with itself as it now stands, or without JavaScript by a redirect."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.utils.html import format_html

from characters.common.errors import Refused, Stale
from characters.common.hashing import fingerprint
from characters.play.forms import ActionForm
from characters.ui.markup import once_token

Actions = Mapping[str, tuple[type[ActionForm], Callable[..., object]]]


class ActionResult(NamedTuple):
    """The act that was refused, if any, and why."""

    refused: str = ""
    refusal: str = ""
    status: int = 200


SUCCESS = ActionResult()


class FormHelper:
    """What every form on a live page needs. A refused one is drawn as it was typed."""

    def __init__(self, request: HttpRequest, here: str, press: ActionResult, *, secrets: bool) -> None:
        self.here, self.secrets, self._posted = here, secrets, request.POST
        self.refused, self.refusal = press.refused, press.refusal
        self.guard = format_html(
            '<input type="hidden" name="csrfmiddlewaretoken" value="{}">{}', get_token(request), once_token()
        )

    def typed(self, act: str, field: str) -> str:
        return self._posted.get(field, "") if act == self.refused else ""

    def ticked(self, pk: object) -> bool:
        return self.refused == "pools" and str(pk) in self._posted.getlist("characters")

    @staticmethod
    def anchor(key: str) -> str:
        """A key that the player named may hold anything, and an id may not."""
        return key if key.isascii() and key.isidentifier() else fingerprint(key)


def wants_fragment(request: HttpRequest) -> bool:
    return "Musterbook-Live" in request.headers


def status_of(refusal: Refused) -> int:
    return 409 if isinstance(refusal, Stale) else 422


def run_action(
    request: HttpRequest, known: Actions, name: str, actor: Any, show: Callable[..., HttpResponse], back: str
) -> HttpResponse:
    if name not in known:
        raise Http404
    form, function = known[name]
    try:
        function(actor, **form.arguments(request))
    except Refused as refusal:
        return show(request, actor, ActionResult(name, str(refusal), status_of(refusal)))
    return show(request, actor) if wants_fragment(request) else redirect(back)
