"""A forgotten password: a link from the administrator or a command, or by mail where there is mail."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.accounts import mail
from characters.accounts.forms import ForgottenPasswordForm, NewPasswordForm
from characters.models import User
from characters.services import rates

LINK_DAYS = settings.PASSWORD_RESET_TIMEOUT // (24 * 60 * 60)


def reset_link(user: User) -> str:
    """The path of a link that works until the account's next sign-in or change of password."""
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset_password", args=[account, default_token_generator.make_token(user)])


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(request.POST if request.method == "POST" else None)
    if not (settings.SENDS_MAIL and form.is_valid()):
        return render(request, "account/forgotten_password.html", {"form": form})
    if not rates.allow(request, "forgotten_password"):
        return rates.too_many(request, "forgotten_password")
    for user in User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True):
        # The answer is the same whatever happens here, so that it does not tell who has an account.
        if rates.allow(user, "mail"):
            mail.send_link(request, user, user.email, "Your Musterbook password", "reset", reset_link(user), LINK_DAYS)
    messages.success(request, "If an account has that address, a link is on its way to it.")
    return redirect("account_login")


class ResetPasswordView(PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "account/reset_password.html"
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        # Whoever had the old password may have made one.
        revoked, _ = form.user.tokens.all().delete()
        news = " Your API tokens are revoked." if revoked else ""
        messages.success(self.request, f"Your password is set, and you are signed in.{news}")
        return response

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if self.validlink else 404, **options)
