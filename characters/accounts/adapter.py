"""The hooks through which allauth behaves as Musterbook needs."""

import logging
from contextlib import suppress
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from characters.common.http import build_public_url
from characters.models import User
from characters.services import rates

RESET_LINK_DAYS = settings.PASSWORD_RESET_TIMEOUT // (24 * 60 * 60)

logger = logging.getLogger(__name__)


def build_reset_path(user: User) -> str:
    """Return the path of a password link, which works until the account's next sign-in or change of password."""
    token = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(user), token])


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        "too_many_login_attempts": "Too many wrong passwords. Try again in five minutes.",
        "enter_current_password": "That is not your current password.",
    }

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return str(super().get_client_ip(request))
        except ImproperlyConfigured:
            # The request came through fewer proxies than there are, so its header proves nothing.
            return str(request.META["REMOTE_ADDR"])

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        """Say that an account is deactivated, but only to somebody who knows its password."""
        user = User.objects.named(credentials["username"]).filter(is_active=False).first()
        if user and user.check_password(credentials["password"]):
            raise ValidationError("This account is deactivated. Ask whoever runs this server to reactivate it.")

    def set_password(self, user: User, password: str) -> None:
        """Set the password, lift the lock-out, and drop an unconfirmed address that the old password asked for."""
        user.last_login = timezone.now()  # By this a restore tells which of two passwords is the newer.
        super().set_password(user, password)
        user.emailaddress_set.filter(verified=False).delete()  # type: ignore[attr-defined]
        # allauth itself lifts the lock-out only for accounts that sign in by email address.
        self._delete_login_attempts_cached_email(self.request, username=user.folded_name)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("home")

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return build_public_url(request, reverse("account_confirm_email", args=[emailconfirmation.key]))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        context.setdefault("days", settings.ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS)
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Mail for account %d was not sent: %r", context["user"].pk, error)
            raise

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """Mail a confirmed address only. The visitor learns of no outcome, as it would tell who has an account."""
        if user.email == email and rates.allow(user, "mail"):
            link = build_public_url(self.request, build_reset_path(user))
            with suppress(OSError):
                super().send_password_reset_mail(user, email, context | {"link": link, "days": RESET_LINK_DAYS})
