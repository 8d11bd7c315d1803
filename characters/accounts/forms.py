from typing import Any

from allauth.account import forms as allauth
from django.core.exceptions import ValidationError

from characters.accounts.models import User
from characters.accounts.names import NAME_TAKEN, fold, tidy

PASSWORD_HELP = "At least 8 characters, and not a common password."


def _reword(form: Any, **wording: tuple[str, str]) -> None:
    """Give allauth's fields our labels and help, without the placeholders that repeat its own."""
    for name, (label, help_text) in wording.items():
        field = form.fields[name]
        field.label, field.help_text = label, help_text
        del field.widget.attrs["placeholder"]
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
        name: str = User._meta.get_field("username").clean(tidy(self.cleaned_data["username"]), None)
        if User.objects.named(name).exists():
            raise ValidationError(NAME_TAKEN)
        return name


class SignInForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, login=("Name", ""), password=("Password", ""))

    def clean_login(self) -> str:
        # Every spelling of a name has to count against the same limit of wrong passwords.
        return fold(self.cleaned_data["login"])


class ChangePasswordForm(allauth.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(
            self,
            oldpassword=("Current password", ""),
            password1=("New password", PASSWORD_HELP),
            password2=("New password again", ""),
        )
