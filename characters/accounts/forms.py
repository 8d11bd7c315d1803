from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.forms import SetPasswordForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from characters.models import User
from characters.models.accounts import NAME_TAKEN, fold_name
from characters.services.access import get_user
from rulesets.core import limits

PASSWORD_HELP = "At least 8 characters, and not a common password."


def _reword(form: Any, **wording: tuple[str, str]) -> None:
    """Give a library's fields our labels and help, without the placeholders that repeat its own."""
    for name, (label, help_text) in wording.items():
        field = form.fields[name]
        field.label, field.help_text = label, help_text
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
        return fold_name(self.cleaned_data["login"])


class ChangePasswordForm(allauth.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(
            self,
            oldpassword=("Current password", ""),
            password1=("New password", PASSWORD_HELP),
            password2=("New password again", ""),
        )


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]  # It is generic only in the stubs.
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, new_password1=("New password", PASSWORD_HELP), new_password2=("New password again", ""))


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label="The email address on your account")


class EmailForm(forms.Form):
    email = forms.EmailField(
        label="New address", required=False, max_length=254, help_text="Leave it empty to have no address."
    )
    # The address can reset the password, so a borrowed browser must not be enough to change it.
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=limits.LINE)


class DeleteAccountForm(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_password(self) -> Any:
        # Through the sign-in's own check, so that its limit on wrong guesses holds here too.
        user, password = get_user(self.request), self.cleaned_data["password"]
        if (
            get_adapter(self.request).authenticate(self.request, username=user.get_username(), password=password)
            != user
        ):
            raise forms.ValidationError("That is not your password.")
        return password
