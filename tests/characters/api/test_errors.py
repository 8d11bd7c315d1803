import pytest

from tests.support import case


@pytest.mark.parametrize(
    ("method", "path", "status", "detail"),
    [
        ("GET", "/", 404, "/api/v1/docs lists them"),
        ("POST", "/characters/", 404, "without a slash"),
        ("PATCH", "/games", 405, "Allow header"),
        ("GET", "/games/cradle/content?kind=hat", 400, "kind must be"),
    ],
)
def test_a_wrong_path_method_or_kind_is_told_in_json(api, method, path, status, detail):
    answer = api(method, path)
    assert (answer.status_code, detail in answer.json()["detail"]) == (status, True)
    assert answer.get("Allow") == ("GET" if status == 405 else None)


def test_a_body_that_is_not_read_is_told_in_json(client):
    huge = client.generic("POST", "/api/v1/check", CONTENT_LENGTH="99000000")
    assert (huge.status_code, huge.json()) == (413, {"detail": "The body is larger than 64 MB."})


def test_a_missing_token_names_the_scheme(client):
    assert client.get("/api/v1/games")["WWW-Authenticate"] == "Bearer"


def test_imports_have_the_rate_that_the_page_has(api, settings):
    settings.RATES = settings.RATES | {"transfer": (1, 60)}
    first, second = (api("POST", "/characters", case("ail")) for _ in range(2))
    assert (first.status_code, second.status_code, second["Retry-After"]) == (201, 429, "60")


def test_a_random_character_needs_no_body(api):
    assert api("POST", "/check", api("POST", "/games/cradle/random").json()).json()["legal"]
