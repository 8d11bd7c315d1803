"""Finding and recognising characters."""

from tests.support import SEARCHES


def test_the_browser_searches_as_the_server_does(page):
    page.goto("/")
    answers = page.evaluate("(searches) => searches.map(([query, text]) => matchesSearch(query, text))", SEARCHES)
    assert answers == [found for _, _, found in SEARCHES]
