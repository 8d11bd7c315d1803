import pytest

from rulesets.core.game import games
from tests.characters.support import GAMES
from tests.support import case, cases


def test_lists_are_paged(api):
    page = api.get("/games", limit=2, offset=1)
    assert (page["count"], [game["id"] for game in page["items"]]) == (len(games()), list(games())[1:3])
    assert api("GET", "/games", limit=10**6).status_code == 400


def test_content_comes_with_exact_prices_and_its_source(api):
    gear = {entry["id"]: entry for entry in api.get("/games/cradle/content", kind="gear", limit=200)["items"]}
    assert (gear["holdout-pistol"]["cost"], gear["holdout-pistol"]["source"]) == (0.8, "book")


@pytest.mark.parametrize("game", GAMES)
def test_check_gives_every_case_its_verdict_and_numbers(api, game):
    for each in cases(game):
        verdict = api("POST", "/check", each["character"]).json()
        assert verdict["legal"] == each["legal"], each["case"]
        assert {key: verdict["values"].get(key) for key in each["values"]} == each["values"]


@pytest.mark.parametrize("game", GAMES)
def test_a_random_character_is_legal_and_follows_its_seed(api, game):
    first, again = (api("POST", f"/games/{game}/random", {"seed": 7}).json() for _ in range(2))
    assert first == again
    assert api("POST", "/check", first).json()["legal"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/check", b"{", "Not valid JSON at line 1"),
        ("/check", b'{"format": 1, "game": "ail", "choices": {"cp": NaN}}', "choices.cp is not a finite number"),
        ("/check", b"[" * 100_000, "nested too deeply"),
        ("/check", case("ail") | {"format": 3}, "from a newer Musterbook"),
        ("/check", b" " * 2_000_001, "larger than 2 MB"),
        ("/games/ail/random", {"tier": "god"}, 'no tier "god"'),
        ("/games/ad-astra/random", {"level": 10**15}, "level"),
        ("/games/ail/random", b"[]", "one JSON object"),
        ("/games/ail/random", b" " * 7_000_000, "too large"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_a_400_that_names_its_cause(api, path, body, cause):
    answer = api("POST", path, body)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


def test_generating_has_a_rate(api, settings):
    settings.RATES = settings.RATES | {"generate": (1, 60)}
    assert [api("POST", "/games/ail/random", {}).status_code for _ in range(2)] == [200, 429]
