"""What play's pages share: running the action that a button names, and what their forms need."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import Http404, HttpRequest
from django.middleware.csrf import get_token
from django.utils.html import format_html

from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.play.forms import ActionForm
from characters.services.idempotency import form_key, run_once
from characters.ui.decorators import get_refusal
from characters.ui.markup import once_token

Actions = Mapping[str, tuple[type[ActionForm], Callable[..., object]]]


class PlayForms:
    """What every form on a play page needs. The form of a refused `action` is drawn as it was typed."""

    def __init__(self, request: HttpRequest, here: str, action: str, *, secrets: bool) -> None:
        self.here = here
        self.secrets = secrets
        self.refusal = get_refusal(request) if action else ""
        self.refused = action if self.refusal else ""
        self._posted = request.POST
        self.guard = format_html(
            '<input type="hidden" name="csrfmiddlewaretoken" value="{}">{}', get_token(request), once_token()
        )

    def typed(self, action: str, field: str) -> str:
        return self._posted.get(field, "") if action == self.refused else ""

    def ticked(self, pk: object) -> bool:
        return self.refused == "pools" and str(pk) in self._posted.getlist("characters")

    @staticmethod
    def anchor(key: str) -> str:
        """Return an element id for a key. A key that the player named may hold anything, and an id may not."""
        return key if key.isascii() and key.isidentifier() else fingerprint(key)


def run_action(request: HttpRequest, actions: Actions, name: str, actor: Any) -> None:
    if name not in actions:
        raise Http404
    form_class, function = actions[name]
    form = form_class(request.POST)
    require_valid(form)
    run_once(form_key(request), lambda: bool(function(actor, **form.get_arguments())))
