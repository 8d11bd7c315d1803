"""What the forms of play share, on a sheet and on the GM's screen.

They only parse. The rules judge the bounds, so that the API meets the same limits.
"""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, QueryDict

from characters.common.errors import Refused, require_valid
from characters.common.hashing import fingerprint
from characters.services.idempotency import form_key, run_once
from characters.ui.decorators import get_refusal
from characters.ui.markup import form_tokens, once_token

MOST_PRESSES = 20


def make_id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def make_money_field(**options: Any) -> forms.DecimalField:
    return forms.DecimalField(min_value=0, max_digits=14, decimal_places=4, **options)


class ActionForm(forms.Form):
    """A form whose fields are the arguments of a function in `services`."""

    token = forms.CharField()

    def get_arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "token"}


class KeyForm(ActionForm):
    """An action on the one thing that `key` names."""

    key = forms.CharField(label="Choice", strip=False)


class SignedForm(ActionForm):
    """An amount with a minus and a plus button. Without an amount, they change by 1."""

    sign = forms.TypedChoiceField(choices=[(-1, "Less"), (1, "More")], coerce=int)
    amount: forms.Field = forms.IntegerField(required=False, min_value=1)

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        data["amount"] = data.pop("sign") * (1 if data["amount"] is None else data["amount"])
        return data


class CountForm(KeyForm, SignedForm):
    pass


class DiceForm(ActionForm):
    """A roll of dice that the player types or picks."""

    dice = forms.CharField(required=False)
    die = forms.CharField(required=False, help_text="A button for one die, which overrides the box.")
    label = forms.CharField(required=False)
    faces = forms.CharField(required=False)
    secret = forms.BooleanField(required=False)

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        data["dice"] = data.pop("die") or data["dice"]
        return data


Actions = Mapping[str, tuple[type[ActionForm], Callable[..., Any]]]


class PlayForms:
    """What every form on a play page needs. The form of a refused `action` is drawn as it was typed."""

    def __init__(self, request: HttpRequest, page_url: str, action: str, *, secret_rolls: bool) -> None:
        self.page_url = page_url
        self.secret_rolls = secret_rolls
        self.refusal = get_refusal(request) if action else ""
        self.refused = action if self.refusal else ""
        self._posted = request.POST if self.refused else QueryDict()
        self.tokens = form_tokens(request) + once_token()

    @property
    def refused_input(self) -> object:
        """All that `typed` and `posted` can tell, for an element that is drawn only when it has changed."""
        return self.refused, list(self._posted.lists())

    def typed(self, action: str, field: str) -> str:
        return self._posted.get(field, "") if action == self.refused else ""

    def typed_values(self, action: str) -> Mapping[str, object]:
        return self._posted.dict() if action == self.refused else {}

    def posted(self, action: str, field: str, value: object) -> bool:
        return action == self.refused and str(value) in self._posted.getlist(field)

    @staticmethod
    def anchor(key: str) -> str:
        """Return an element id for a key. A key that the player named may hold anything, and an id may not."""
        return key if key.isascii() and key.isidentifier() else fingerprint(key)


def run_action(request: HttpRequest, actions: Actions, name: str, actor: Any, undo_by: Callable[[Any], Any]) -> str:
    """Carry out a posted action once. Return what `undo_by` makes of its result, which Undo posts to take it back.

    A fast tap brings along the `earlier` ones that its page has no answer to yet. They are carried out first, each once
    and as if it had come alone, up to any that is refused. Their results come first too, with commas between.
    """
    if name not in actions:
        raise Http404
    form_class, function = actions[name]
    earlier = request.POST.getlist("earlier")
    if len(earlier) >= MOST_PRESSES:
        raise Refused(f"At most {MOST_PRESSES} taps can be sent together.")

    def run(data: QueryDict) -> str:
        form = form_class(data)
        require_valid(form)
        # A roll whose answer was lost comes again with the faces of real dice, and must still count once.
        key = form_key(request, "faces", "earlier", data=data)
        return run_once(key, lambda: str(undo_by(function(actor, **form.get_arguments())) or ""))

    return ",".join(map(run, [*map(QueryDict, earlier), request.POST]))
