"""A connection that the test controls, save by save, so that nothing depends on timing."""

from urllib.parse import parse_qs

from tests.server import wait_until


class Line:
    """Holds each of a page's saves until the test lets it through or loses it."""

    def __init__(self, page):
        self._page, self._held, self._open = page, [], False
        self.sent = []
        page.route("**/build/**", self._arrive)

    def _arrive(self, route):
        is_save = route.request.method == "POST"
        if is_save:
            self.sent.append(parse_qs(route.request.post_data))
        if is_save and not self._open:
            self._held.append(route)
        else:
            route.continue_()

    def wait(self):
        """Until a save is on its way."""
        # Playwright hands over events only while it is being called.
        wait_until(lambda: self._page.evaluate("true") and self._held)
        assert len(self._held) == 1, "Saves must go one at a time"

    def _next(self):
        self.wait()
        return self._held.pop()

    def deliver(self):
        self._next().continue_()

    def lose_request(self):
        self._next().abort()

    def lose_response(self):
        route = self._next()
        assert route.fetch().ok
        route.abort()

    def restore(self):
        self._open = True
        while self._held:
            self.deliver()
