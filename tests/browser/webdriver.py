"""Firefox and WebKit, driven by WebDriver's commands, since Playwright drives only its own builds of them.

Firefox takes those commands over Marionette, so it needs no geckodriver, which Debian lacks. WebKit is WebKitGTK's
MiniBrowser, on a screen of its own. Nothing here downloads a browser or a driver.
"""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import Remote, WebKitGTKOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.server import PATIENCE, free_port, wait_until

# Marionette's own preferences turn off updates and telemetry. With no DNS, whatever they miss cannot call home either.
FIREFOX_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "gfx.webrender.software": True}

# Returns the first element that a user could see, by a selector and a part of its label or text. A page that is
# still loading has none, since its scripts may not be listening yet.
FIND = """const [selector, name] = arguments;
if (document.readyState !== "complete") return null;
return [...document.querySelectorAll(selector)].find((each) => each.getClientRects().length
    && (each.ariaLabel ?? each.labels?.[0]?.textContent ?? each.textContent)
        .replace(/\\s+/g, " ").includes(name)) ?? null;"""
FETCH = """const [url, done] = arguments;
fetch(url).then((response) => response.blob()).then((blob) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result);
    reader.readAsDataURL(blob);
});"""


class Window:
    """What a user does in a browser's window. Each action waits until it can be done."""

    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, name=""):
        return self.wait_for(lambda: self.run(FIND, selector, name), f"{selector} {name}")

    def click(self, selector, name=""):
        def click_if_there():
            if element := self.run(FIND, selector, name):
                self.run("arguments[0].scrollIntoView({ block: 'center' })", element)
                element.click()
            return element

        self.wait_for(click_if_there, f"a click on {selector} {name}")

    def type(self, selector, text, name=""):
        self.find(selector, name).send_keys(text)

    def shows(self, selector):
        return self.run(FIND, selector, "") is not None

    def expect(self, selector, text):
        """Wait until a box's value, or the text of anything else, is this."""

        def read():
            element = self.run(FIND, selector, "")
            return element and self.run("return (arguments[0].value ?? arguments[0].textContent).trim()", element)

        self.wait_for(lambda: read() == text, f"{text!r} in {selector}")

    def wait_for(self, condition, description):
        """Return the first true result. A driver's error means that the page was changing, so it is tried again."""
        deadline = time.monotonic() + PATIENCE / 4
        error = None
        while time.monotonic() < deadline:
            try:
                if result := condition():
                    return result
            except (MarionetteException, WebDriverException) as caught:
                error = caught
            time.sleep(0.05)
        page = self.run("return `${location}\\n${document.body.innerText.slice(0, 2000)}`")
        raise AssertionError(f"Gave up waiting for {description} at {page}") from error

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)
        self.wait_for(lambda: self.run("return innerWidth") == width, f"a width of {width}")


class FirefoxWindow(Window):
    def visit(self, url):
        self.driver.navigate(url)

    def go_back(self):
        self.driver.go_back()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def fetch_as_data_url(self, url):
        return self.driver.execute_async_script(FETCH, [url], sandbox=None, script_timeout=PATIENCE * 1000)


class WebKitWindow(Window):
    def visit(self, url):
        self.driver.get(url)

    def go_back(self):
        self.driver.back()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def fetch_as_data_url(self, url):
        self.driver.set_script_timeout(PATIENCE)
        return self.driver.execute_async_script(FETCH, url)


@contextmanager
def open_firefox(folder):
    firefox = Marionette(
        bin=str(Path(_find_program("firefox-esr", "firefox")).resolve()),
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=FIREFOX_PREFERENCES,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        firefox.start_session()
        yield FirefoxWindow(firefox)
    finally:
        firefox.cleanup()


@contextmanager
def open_webkit(folder, *flags):
    with ExitStack() as stack:
        command = [_find_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp"]
        screen = stack.enter_context(_running(command, stdout=subprocess.PIPE, text=True))
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            # It needs neither a desktop's services nor a graphics card.
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "NO_AT_BRIDGE": "1",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        port = free_port()
        stack.enter_context(_running([_find_program("WebKitWebDriver"), f"--port={port}"], env=env))
        wait_until(lambda: _is_listening(port))

        options = WebKitGTKOptions()
        options.binary_location = str(_find_minibrowser())
        for flag in ("--automation", *flags):
            options.add_argument(flag)
        address = f"http://127.0.0.1:{port}"
        config = ClientConfig(address, proxy=Proxy({"proxyType": ProxyType.DIRECT}), timeout=PATIENCE)
        yield WebKitWindow(stack.enter_context(Remote(RemoteConnection(client_config=config), options=options)))


def _find_program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f'{names[0]} is not on PATH. "make test" installs it.'
    return path


def _find_minibrowser():
    path = next(Path("/usr").glob("lib*/**/webkit*gtk-*/MiniBrowser"), None)
    assert path, 'WebKitGTK\'s MiniBrowser is not under /usr. "make test" installs it.'
    return path


@contextmanager
def _running(command, **options):
    """Run a program, and end it with all that it has started."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _is_listening(port):
    with closing(socket.socket()) as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
