"""An account's email address. allauth copies it to `User.email` once it is confirmed, and not before."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from characters.accounts.forms import EmailForm
from characters.models import User
from characters.services import rates
from characters.services.access import get_user
from characters.ui.decorators import on_refusal, refusal_page


@never_cache
@sensitive_post_parameters("password")
@require_http_methods(["GET", "HEAD", "POST"])
@on_refusal(refusal_page)
def email_address(request: HttpRequest) -> HttpResponse:
    """Change or remove the address. allauth's own page would do so without the password just after a sign-in."""
    if not settings.SENDS_MAIL:
        raise Http404
    user = get_user(request)
    form = EmailForm(request)
    if form.is_bound:
        rates.require(user, "mail")
    if form.is_valid():
        if not form.cleaned_data["email"]:
            EmailAddress.objects.filter(user=user).delete()
            User.objects.filter(pk=user.pk).update(email="")
            messages.success(request, "Your account has no email address now.")
            return redirect("email_address")
        try:
            EmailAddress.objects.add_new_email(request, user, form.cleaned_data["email"])
            return redirect("email_address")
        except OSError:
            form.add_error(None, "The mail could not be sent. Check the address, or try again later.")
    return render(request, "account/email_address.html", {"form": form})


class ConfirmEmailView(allauth.ConfirmEmailView):
    """Confirms an address for its own signed-in account only, so a mail scanner that follows the link does nothing."""

    http_method_names = ("get",)

    def dispatch(self, request: HttpRequest, key: str) -> Any:
        # Without allauth's `login_not_required` on this method, the middleware asks for a sign-in.
        if not settings.SENDS_MAIL:
            raise Http404
        return super().dispatch(request, key=key)

    def get_object(self) -> Any:
        confirmation = super().get_object()
        if confirmation.email_address.user != self.request.user:
            raise Http404
        return confirmation

    def render_to_response(self, context: dict[str, Any]) -> HttpResponse:
        messages.error(self.request, "That link is used, too old, or for another account.")
        return redirect("email_address")
