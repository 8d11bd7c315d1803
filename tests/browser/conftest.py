"""Chromium against the real server. These tests see only what a user sees: the server has its own database."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import sign_up
from tests.server import serving

# Only a failing test waits this long, and a busy machine must not fail a sound one.
expect.set_options(timeout=30_000)

# Playwright already turns off Chromium's background networking, updates and sync.
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"]
REPORT_VIOLATIONS = """document.addEventListener("securitypolicyviolation", (event) => reportError(new Error(
    `Content-Security-Policy ${event.violatedDirective} blocked ${event.blockedURI} in ${event.sourceFile}`)))"""


@pytest.fixture(scope="session")
def running_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="session")
def server(running_server):
    """The base URL, with no trailing slash."""
    return running_server.url


# Playwright keeps an event loop running, and Django refuses queries while one does: so it ends with this package.
@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert chromium, 'Chromium is not on PATH. "make test" installs it.'
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def faults():
    """Script errors, policy violations and 5xx answers so far. A test that causes one on purpose clears the list."""
    return []


@pytest.fixture
def new_page(browser, running_server, faults):
    """Open a page with cookies of its own, taking the options of Playwright's `new_context`."""
    contexts = []
    logged_before = len(running_server.output())
    _forget_rate_limits(running_server)

    def note_server_error(response):
        if response.status >= 500:
            faults.append(f"{response.status} from {response.request.method} {response.url}")

    def open_page(**options):
        # `page.route` misses the requests of a page that a service worker has taken over.
        context = browser.new_context(**{"base_url": running_server.url, "service_workers": "block"} | options)
        contexts.append(context)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("weberror", lambda event: faults.append(event.error.stack or event.error.message))
        context.on("response", note_server_error)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    if faults:
        pytest.fail("\n".join([*faults, running_server.output()[logged_before:]]), pytrace=False)


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def signed_in(page):
    """A page on the first page of a new account."""
    sign_up(page)
    return page


def _forget_rate_limits(server):
    """Every test signs up from the same address."""
    server.query("DELETE FROM cache")
