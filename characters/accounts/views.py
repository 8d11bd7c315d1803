from typing import Any

from allauth.account.views import SignupView
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse

from characters.accounts.forms import SignUpForm
from characters.accounts.names import NAME_TAKEN


class SignUpView(SignupView):
    def form_valid(self, form: SignUpForm) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:
            # Hashing the password takes long enough for a double click to claim the name after the form checked it.
            form.add_error("username", NAME_TAKEN)
            return self.form_invalid(form)


def no_password(request: HttpRequest) -> HttpResponse:
    """allauth sends an account that has no password here; `manage.py changepassword` gives it one."""
    raise PermissionDenied
