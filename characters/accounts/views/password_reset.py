"""A forgotten password, which is set through a link from the administrator, from a command, or by mail."""

import logging
from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.core import mail
from django.urls import reverse_lazy

from characters.services import rates
from characters.ui.decorators import on_refusal, refusal_page

logger = logging.getLogger(__name__)


class ForgottenPasswordView(allauth.PasswordResetView):
    success_url = reverse_lazy("account_login")

    def form_valid(self, form: Any) -> Any:
        if not settings.SENDS_MAIL:
            return self.form_invalid(form)
        rates.require(self.request, "forgotten_password")
        try:
            # The mail server is tried for every address, so that its failure does not tell who has an account.
            with mail.get_connection():
                messages.success(self.request, "If an account has that address, a link is on its way to it.")
        except OSError as error:
            logger.error("The mail server does not answer: %r", error)
            form.add_error(None, "The mail could not be sent. Try again later.")
            return self.form_invalid(form)
        return super().form_valid(form)


forgotten_password = on_refusal(refusal_page)(ForgottenPasswordView.as_view())


class ResetPasswordView(allauth.PasswordResetFromKeyView):
    def form_valid(self, form: Any) -> Any:
        response = super().form_valid(form)
        # Whoever had the old password may have made a token.
        revoked, _ = form.user.tokens.all().delete()
        if revoked:
            messages.success(self.request, "Your API tokens are revoked.")
        return response

    def render_to_response(self, context: dict[str, Any]) -> Any:
        return super().render_to_response(context, status=200 if self.reset_user else 404)
