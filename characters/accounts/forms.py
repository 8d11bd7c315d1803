"""The forms of accounts, most of which extend allauth's."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from characters.common.http import get_posted
from characters.models import User
from characters.models.accounts import NAME_TAKEN, fold_username
from characters.services.access import get_user
from rulesets.core import limits

PASSWORD_HELP = "At least 8 characters, and not a common password."


def _reword(form: Any, **wording: tuple[str, str]) -> None:
    """Give a library's fields our labels and help, without the placeholders that repeat its own."""
    for name, (label, help_text) in wording.items():
        field = form.fields[name]
        field.label = label
        field.help_text = help_text
        field.widget.attrs.pop("placeholder", None)
    next(iter(form.fields.values())).widget.attrs["autofocus"] = True


class SignUpForm(allauth.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(
            self,
            username=("Name", "Yours, not your character’s."),
            password1=("Password", PASSWORD_HELP),
            password2=("Password again", ""),
        )

    def clean_username(self) -> str:
        name = User.objects.clean_name(self.cleaned_data["username"])
        if User.objects.named(name).exists():
            raise ValidationError(NAME_TAKEN)
        return name


class SignInForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, login=("Name", ""), password=("Password", ""))

    def clean_login(self) -> str:
        # Every spelling of a name has to count against the same limit of wrong passwords.
        return fold_username(self.cleaned_data["login"])


class ChangePasswordForm(allauth.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(
            self,
            oldpassword=("Current password", ""),
            password1=("New password", PASSWORD_HELP),
            password2=("New password again", ""),
        )


class ForgottenPasswordForm(allauth.ResetPasswordForm):
    email = forms.EmailField(label="The email address on your account")

    def clean_email(self) -> str:
        return str(super().clean_email()).lower()


class PasswordLinkForm(allauth.UserTokenForm):
    """Checks the token in a password link."""

    def clean(self) -> None:
        super().clean()
        if not self.reset_user.is_active:
            raise ValidationError("This account is deactivated.")


class NewPasswordForm(allauth.ResetPasswordKeyForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, password1=("New password", PASSWORD_HELP), password2=("New password again", ""))


class CurrentPasswordForm(forms.Form):
    """Asks for the password before a change for which a borrowed browser must not be enough."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(get_posted(request))
        self.request = request
        self.user = get_user(request)

    def clean_password(self) -> None:
        # This is the sign-in's own check, so its limit on wrong guesses holds here too.
        password = self.cleaned_data["password"]
        if not get_adapter().authenticate(self.request, username=self.user.folded_name, password=password):
            raise ValidationError("That is not your password.")


class EmailForm(CurrentPasswordForm):
    email = forms.EmailField(
        label="New address", required=False, max_length=254, help_text="Leave it empty to have no address."
    )
    field_order = ("email", "password")

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"].lower()
        if address and address == self.user.email:
            raise ValidationError("That is your address already.")
        return address


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=limits.LINE)
