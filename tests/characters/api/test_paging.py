from characters.api import schemas
from tests.characters.support import make


def test_a_page_has_fifty_items_unless_asked_otherwise(api):
    page = api.get("/games/ail/content")
    assert len(page["items"]) == 50 < page["count"]


def test_only_the_characters_on_the_page_are_judged(api, user, monkeypatch):
    characters = [make(user, "ail") for _ in range(3)]
    judged = []
    monkeypatch.setattr(schemas, "get_approval", judged.append)
    page = api.get("/characters", limit=1, offset=1)
    assert (page["count"], [item["id"] for item in page["items"]]) == (3, [str(characters[1].pk)])
    assert judged == [characters[1]]
