from allauth.account.views import SignupView
from django.db import IntegrityError
from django.http import HttpResponse

from characters.accounts.forms import SignUpForm
from characters.accounts.names import NAME_TAKEN


class SignUpView(SignupView):
    def form_valid(self, form: SignUpForm) -> HttpResponse:
        response: HttpResponse
        try:
            response = super().form_valid(form)
        except IntegrityError:
            # Hashing the password takes long enough for a double click to claim the name after the form checked it.
            form.add_error("username", NAME_TAKEN)
            response = self.form_invalid(form)
        return response
