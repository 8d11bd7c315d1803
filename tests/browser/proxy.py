"""A proxy before the test's server, which does for Firefox and WebKit what Playwright's hooks do for Chromium.

It notes script errors and 5xx answers. It can also make a page of today's browser behave as in Safari 15.4.
"""

import re
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAULT_PATH = "/proxy/fault"

# These go before frame.js, the first deferred script of every page.
REPORT_FAULTS = """{
  const report = (text) => navigator.sendBeacon("/proxy/fault", `${location.pathname}: ${text}`);
  addEventListener("error", (event) => report(`${event.message} in ${event.filename}:${event.lineno}`));
  addEventListener("unhandledrejection", (event) => report(`${event.reason} ${event.reason?.stack}`));
  addEventListener("securitypolicyviolation", (event) => {
    // The popover polyfill offers styles of its own, which frame.css replaces.
    const isExpected = event.effectiveDirective.startsWith("style-src") && event.sourceFile?.includes("popover");
    if (!isExpected) report(`${event.effectiveDirective} blocked ${event.blockedURI} in ${event.sourceFile}`);
  });
}"""
REMOVE_NEW_JAVASCRIPT = """for (const [owner, names] of [
  [AbortSignal, "timeout any"],
  [Array, "fromAsync"],
  [Array.prototype, "toSorted toReversed toSpliced with"],
  [Crypto.prototype, "randomUUID subtle"],
  [Document, "parseHTMLUnsafe"],
  [Document.prototype, "adoptedStyleSheets startViewTransition moveBefore"],
  [Element.prototype, "checkVisibility moveBefore setHTMLUnsafe"],
  [HTMLFormElement.prototype, "requestSubmit"],
  [Iterator.prototype, "map filter find some every forEach flatMap reduce toArray"],
  [Map, "groupBy"],
  [Navigator.prototype, "clipboard locks serviceWorker userActivation"],
  [Object, "groupBy"],
  [Promise, "withResolvers try"],
  [Set.prototype, "union intersection difference isSubsetOf isSupersetOf"],
  [URL, "canParse parse"],
  [URLSearchParams.prototype, "size"],
  [window, "caches navigation requestIdleCallback ToggleEvent"],
]) for (const name of names.split(" ")) delete owner[name];
FormData = class extends FormData { constructor(form) { super(form); } };"""

# A browser treats a word that it does not know as an old one treats a new word.
NEW_CSS = re.compile(
    r"""light-dark(?=\() | color-mix(?=\() | (?<=@)container | container-type | (?<=\d)cq[whib] | field-sizing
    | position-area | scripting(?=:) | size-adjust | text-wrap | subgrid
    | (?<=\()(width|height)(?=\ [<>]) | (?<=<=\ )(width|height)
    | text-decoration(?=:\ \w+\ [^;}]) | (?<="\ )/(?=\ ")""",
    re.VERBOSE,
)


class Proxy(ThreadingHTTPServer):
    def __init__(self, server_port, is_old):
        super().__init__(("127.0.0.1", 0), ProxyHandler)
        self.target_port = server_port
        self.is_old = is_old
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = []

    def rewrite(self, path, body):
        if re.search(r"/js/frame\.", path):
            return f"{REPORT_FAULTS}\n{REMOVE_NEW_JAVASCRIPT if self.is_old else ''}\n".encode() + body
        if path.endswith(".css") and self.is_old:
            return NEW_CSS.sub("unknown", body.decode()).encode()
        return body


class ProxyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == FAULT_PATH:
            self.server.faults.append(body.decode())
            self.send_response(204)
            self.end_headers()
            return
        del self.headers["Accept-Encoding"]
        # A browser hangs up on whatever it is still loading when it leaves a page.
        with closing(HTTPConnection("127.0.0.1", self.server.target_port)) as server, suppress(ConnectionError):
            server.request(self.command, self.path, body or None, dict(self.headers))
            self._pass_on(server.getresponse())

    def do_POST(self):
        self.do_GET()

    def _pass_on(self, response):
        if response.status >= 500:
            self.server.faults.append(f"{response.status} from {self.command} {self.path}")
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in {"content-length", "transfer-encoding", "connection"}:
                self.send_header(name, value)
        self.end_headers()
        if self.path.startswith("/static/"):
            self.wfile.write(self.server.rewrite(self.path, response.read()))
        while chunk := response.read1():
            self.wfile.write(chunk)

    def log_message(self, *arguments):
        """Keep requests out of a failed test's output."""


@contextmanager
def proxying(server, *, is_old=False):
    with Proxy(server.port, is_old) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
