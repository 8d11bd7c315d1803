"""How a view takes a posted form and answers a refusal.

A view that writes raises `Refused` and never catches it. The user then sees the page again, with the reason.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from characters.common.errors import Refused
from characters.common.http import get_posted
from characters.models import Campaign
from characters.services.access import get_member
from characters.services.idempotency import find_result, form_key, run_once

View = Callable[..., HttpResponse]


def read_only(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Decorate a page or a download that takes no form. No cache keeps it, since it is private and soon changes."""
    return never_cache(require_safe(view))


def on_refusal(show: View, outcome: str = "") -> Callable[[View], View]:
    """Answer a view's refusal by calling `show` with the same arguments.

    base.html prints the reason, after `outcome`, and a redirect carries it along as a message.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
            try:
                return view(request, **arguments)
            except Refused as refusal:
                reason = f"{outcome} {refusal}".strip()
                vars(request)["refusal"] = reason
                response = show(request, **arguments)
                if "Location" in response:
                    messages.error(request, reason)
                else:
                    response.status_code = refusal.status
                    for name, value in refusal.headers.items():
                        response[name] = value
                return response

        return answer

    return decorate


def get_refusal(request: HttpRequest) -> str:
    """Return why this request was refused, or "" if it was not."""
    return getattr(request, "refusal", "")


def get_unsaved(request: HttpRequest, *buttons: str) -> QueryDict | None:
    """Return what was posted, for a part of a form to show again, unless one of its `buttons` has just saved it."""
    is_saved = request.POST.get("do") in buttons and not get_refusal(request)
    return None if is_saved else get_posted(request)


def refusal_page(request: HttpRequest, **arguments: Any) -> HttpResponse:
    """Show the reason alone, for a download, which has no page of its own."""
    return render(request, "refused.html")


def form_page(
    save: View, outcome: str = "", *, has_unsaved: Callable[[HttpRequest], bool] = lambda request: False
) -> Callable[[View], View]:
    """Decorate a page whose forms post to its own address, where `save` takes them.

    Where a button saves only a part of a form, `has_unsaved` tells whether another part holds input. The page is
    then drawn again with that input, which a redirect would lose.
    """

    def decorate(show: View) -> View:
        post = on_refusal(show, outcome)(save)

        @never_cache
        @require_http_methods(["GET", "HEAD", "POST"])
        @wraps(show)
        def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if request.method != "POST":
                return show(request, **arguments)
            response = post(request, **arguments)
            if "Location" in response and has_unsaved(request):
                messages.warning(request, "What else you entered is still on this page, and is not saved yet.")
                return show(request, **arguments)
            return response

        return view

    return decorate


def redirect_to(name: str, *argument_names: str) -> View:
    """Return a view that redirects to the page `name`, passing on some of its own arguments."""
    return lambda request, **arguments: redirect(name, *(arguments[each] for each in argument_names))


def form_action(back: str, *argument_names: str, outcome: str = "") -> Callable[[View], View]:
    """Decorate an address that takes a button's press, once. A refusal leads to the page named `back`.

    That loses what was typed, so a form with anything to type in posts to a `form_page`.
    """
    return lambda save: require_POST(on_refusal(redirect_to(back, *argument_names), outcome)(once(save)))


def once(view: View) -> View:
    """Run a view in a transaction, and send a resend of its form to where the first was redirected.

    A view with slow work to do first leaves this off, and calls `run_once` for its write alone.
    """

    @wraps(view)
    def run(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = HttpResponse()

        def operation() -> str | None:
            nonlocal response
            response = view(request, **arguments)
            return response.get("Location")

        location = run_once(form_key(request), operation)
        return redirect(location) if location else response

    return run


class Commit(NamedTuple):
    """A change that has been judged, with what to tell the user and where to go once it is saved."""

    save: Callable[[], None]
    message: str
    location: str


def changes_campaign(view: Callable[..., HttpResponse | Commit]) -> View:
    """Decorate a GM's form that is slow to judge, so that judging it and previewing it take no lock.

    The view gets the GM's membership in place of the campaign's key. It returns a response, or a `Commit`, which is
    saved once and under the lock. If the campaign has changed by then, the view runs again first.
    """

    @wraps(view)
    def run(request: HttpRequest, pk: UUID, **arguments: Any) -> HttpResponse:
        key = form_key(request)
        if location := find_result(key):
            return redirect(location)
        rows = Campaign.objects.filter(pk=pk).values()
        seen = rows.first()
        try:
            outcome = view(request, get_member(request, pk, "gm"), **arguments)
        except Refused:
            # The first half of a double click may have been saved in the meantime, and so have made this one stale.
            if location := find_result(key):
                return redirect(location)
            raise
        if isinstance(outcome, HttpResponse):
            return outcome

        def commit(request: HttpRequest) -> HttpResponse:
            member = get_member(request, pk, "gm", lock=True)
            current = outcome if rows.first() == seen else view(request, member, **arguments)
            if isinstance(current, HttpResponse):
                return current
            current.save()
            messages.success(request, current.message)
            return redirect(current.location)

        return once(commit)(request)

    return run
