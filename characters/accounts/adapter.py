from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.urls import reverse


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        "too_many_login_attempts": "Too many wrong passwords. Try again in five minutes.",
        "enter_current_password": "That is not your current password.",
    }

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("home")
