import pytest

from tests.support import case

NOBODY = "00000000-0000-0000-0000-000000000000"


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


@pytest.mark.parametrize(
    ("method", "path", "body", "detail"),
    [
        ("GET", "/games?limit=201", None, "limit may be at most 200."),
        ("GET", "/games?limit=0", None, "limit must be at least 1."),
        ("GET", f"/characters?offset={10**30}", None, "offset may be at most 1,000,000,000."),
        ("GET", "/characters/7", None, "pk must be a UUID."),
        ("DELETE", f"/characters/{NOBODY}", None, "revision is missing."),
        ("GET", f"/characters/{NOBODY}/sheet.pdf?size=a3", None, "size must be 'a4' or 'letter'."),
        ("POST", f"/characters/{NOBODY}/pools", None, "The body is missing."),
        ("POST", f"/characters/{NOBODY}/rolls", {"extras": ["a"] * 11}, "extras may hold at most 10 items."),
        ("POST", f"/characters/{NOBODY}/rolls", {"secret": "hush"}, "secret must be true or false."),
    ],
)
def test_a_bad_value_is_refused_in_plain_words(api, method, path, body, detail):
    answer = api(method, path, body)
    assert (answer.status_code, answer.json()) == (400, {"detail": detail})
