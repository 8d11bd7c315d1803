"""The page that offers to send a form again, after it met an ended sign-in. See `characters.ui.unsent_forms`."""

import json
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.services.access import get_user
from characters.services.kept_input import find_input
from characters.ui.decorators import form_page


def _discard(request: HttpRequest, pk: UUID) -> HttpResponse:
    get_user(request).kept_inputs.filter(pk=pk).delete()
    return redirect("home")


@form_page(_discard)
def unsent_form(request: HttpRequest, pk: UUID) -> HttpResponse:
    kept = find_input(get_user(request), pk)
    if kept is None or not kept.action:
        return render(request, "home/unsent_form.html", status=404)
    fields = json.loads(bytes(kept.content))
    # Writing is shown, so that it can be copied if its page is gone. Ids and buttons' values have fewer words.
    texts = [value for _, value in fields if len(value.split()) > 2]
    return render(request, "home/unsent_form.html", {"kept": kept, "fields": fields, "texts": texts})
