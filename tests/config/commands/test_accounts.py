import pytest

from tests.config.installation import python, refused, succeeded
from tests.server import musterbook, query, serving

ROLE = "SELECT is_superuser FROM accounts_user"


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    python(data, "from characters.models import User; User.objects.create_user('Ada', date_joined='2026-03-04 05:06Z')")
    return data


@pytest.fixture
def data(installation):
    query(installation, "UPDATE accounts_user SET is_superuser = false")
    return installation


@pytest.mark.parametrize("typed", ["", "\n", "n\n"])
def test_an_existing_account_is_not_promoted_without_a_yes(data, typed):
    assert "Nothing was changed" in refused(musterbook(data, "admin", "ada", typed=typed))
    assert query(data, ROLE) == [(False,)]


def test_the_question_says_when_the_account_was_made(data):
    assert "Signed up: 2026-03-04 05:06 UTC" in musterbook(data, "admin", "ada").stdout


@pytest.mark.parametrize(("options", "typed"), [([], "y\n"), (["--yes"], "")])
def test_a_yes_promotes_an_existing_account(data, options, typed):
    succeeded(musterbook(data, "admin", "ada", *options, typed=typed))
    assert query(data, ROLE) == [(True,)]


def test_a_link_has_the_port_in_use(data):
    with serving(data, "--workers", "1") as server:
        assert f"{server.url}/accounts/reset/" in succeeded(musterbook(data, "reset-password", "Ada"))
