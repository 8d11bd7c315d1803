"""What a user does, for the browser tests to share."""

import secrets

from tests.conftest import PASSWORD


def sign_up(page, name=None):
    """Make an account, leave the page signed in at home, and return the name."""
    name = name or f"Player {secrets.token_hex(4)}"
    page.goto("/accounts/sign-up/")
    page.locator("[name=username]").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url("/")
    return name
