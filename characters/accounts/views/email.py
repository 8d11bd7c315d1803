"""An account's email address. `User.email` is set only by following a link sent there, so it is always verified."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from characters.accounts import mail
from characters.accounts.forms import EmailForm
from characters.models import User
from characters.services import rates
from characters.services.access import get_user

LINK_DAYS = 3


@never_cache
@sensitive_post_parameters("password")
@require_http_methods(["GET", "HEAD", "POST"])
def email_address(request: HttpRequest) -> HttpResponse:
    user = _user_with_mail(request)
    posted = request.method == "POST"
    if posted and not rates.allow(user, "mail"):
        return rates.too_many(request, "mail")
    form = EmailForm(user, request.POST if posted else None)
    if form.is_valid():
        address = form.cleaned_data["email"]
        if not address:
            User.objects.filter(pk=user.pk).update(email="")
            messages.success(request, "Your account has no email address now.")
            return redirect("email_address")
        link = reverse("confirm_email", args=[signing.dumps(address, salt=_salt(user))])
        if mail.send_link(request, user, address, "Confirm your address for Musterbook", "confirm", link, LINK_DAYS):
            messages.success(request, f"Follow the link that is on its way to {address}.")
            return redirect("email_address")
        form.add_error(None, "The mail could not be sent. Check the address, or try again later.")
    return render(request, "account/email_address.html", {"form": form})


@never_cache
@require_safe
def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    """It needs the account's own sign-in, so a mail scanner that follows the link confirms nothing."""
    user = _user_with_mail(request)
    try:
        address = signing.loads(token, salt=_salt(user), max_age=timedelta(days=LINK_DAYS))
    except signing.BadSignature:
        messages.error(request, "That link is used, too old, or for another account.")
    else:
        User.objects.filter(pk=user.pk).update(email=address)
        messages.success(request, f"{address} is confirmed.")
    return redirect("email_address")


def _user_with_mail(request: HttpRequest) -> User:
    if not settings.SENDS_MAIL:
        raise Http404
    return get_user(request)


def _salt(user: User) -> str:
    """A change of password or address ends the links that were sent before it."""
    return f"email address {user.pk} {user.password} {user.email}"
