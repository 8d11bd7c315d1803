"""All that WeasyPrint may load: our own static files, and images that the page itself carries."""

import mimetypes
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import DataHandler, Request, url2pathname

from weasyprint.urls import URLFetcher, URLFetcherResponse

from characters.sheets.paper.places import STATIC
from rulesets.core.game import games


class OwnFiles(URLFetcher):  # type: ignore[misc]
    def __init__(self) -> None:
        # The base class would set up handlers for the network, and read every certificate on the machine.
        self._fail_on_errors = False

    def fetch(self, url: str, headers: object = None) -> URLFetcherResponse:
        if url.startswith("data:image/"):
            with DataHandler().data_open(Request(url)) as image:
                return URLFetcherResponse(url, image.read(), image.headers)
        parts = urlsplit(url)
        if parts.scheme == "file" and not parts.netloc:
            path = Path(url2pathname(parts.path)).resolve()
            folders = (STATIC, *(game.folder / "static" for game in games().values()))
            if any(path.is_relative_to(folder.resolve()) for folder in folders):
                kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
                return URLFetcherResponse(url, path.read_bytes(), {"Content-Type": kind})
        raise ValueError(f"A sheet may load only Musterbook's own static files, not {url[:200]}")
