"""The pages on which a visitor signs up."""

from typing import Any

from allauth.account.views import SignupView
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.accounts import sign_up_links
from characters.accounts.forms import SignUpForm
from characters.models import User
from characters.models.accounts import NAME_TAKEN
from characters.ui.decorators import read_only


class SignUpView(SignupView):
    def is_open(self) -> bool:
        return sign_up_links.needs_no_link(self.request) or sign_up_links.find_remembered_link(self.request).exists()

    def closed(self) -> HttpResponse:
        return render(self.request, "account/signup_closed.html", {"is_empty": not User.objects.exists()}, status=403)

    def form_valid(self, form: SignUpForm) -> Any:
        try:
            if sign_up_links.needs_no_link(self.request):
                return super().form_valid(form)
            with transaction.atomic():
                # Of two people with one link, only one deletes it.
                used, _ = sign_up_links.find_remembered_link(self.request).delete()
                return super().form_valid(form) if used else self.closed()
        except IntegrityError:
            # Hashing the password takes long enough for a double click to claim the name after the form checked it.
            form.add_error("username", NAME_TAKEN)
            return self.form_invalid(form)


@login_not_required
@read_only
def sign_up_link(request: HttpRequest, token: str) -> HttpResponse:
    if sign_up_links.remember_link(request, token):
        return redirect("account_signup")
    return render(request, "account/signup_closed.html", {"link_is_gone": True}, status=404)


def refuse_set_password(request: HttpRequest) -> HttpResponse:
    """Refuse an account with no password, which allauth sends here. `musterbook reset-password` gives it one."""
    raise PermissionDenied
