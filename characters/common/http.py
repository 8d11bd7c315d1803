"""Responses and addresses that every feature needs."""

import re
from collections.abc import Callable
from ipaddress import ip_address
from typing import TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.views.defaults import page_not_found

LARGEST_REQUEST = 64_000_000
"""The limit is far above the largest upload, so that a file a little too big gets its own form's message."""
API_ROOT = "api/v1/"
DOWNLOAD_COOKIE = "musterbook_download"
Response = TypeVar("Response", bound=HttpResponseBase)
Handler = Callable[[HttpRequest], HttpResponse]


def build_public_url(request: HttpRequest, path: str) -> str:
    """Return an address to give to somebody else. The one that this visitor used may work only on their machine."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def is_loopback_url(url: str) -> bool:
    """Tell whether an address leads whoever follows it to their own device, and so is of no use to anybody else."""
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host}".rstrip(".").endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def make_file_stem(name: str) -> str:
    """Turn a name into a file name. Letters of any script stay, and what a file system or a header might read goes."""
    return re.sub(r"[^\w]+", "-", name).strip("-")[:60] or "musterbook"


def download_response(content: bytes | str, content_type: str, name: str, extension: str) -> HttpResponse:
    return mark_as_download(HttpResponse(content, content_type), name, extension)


def mark_as_download(response: Response, name: str, extension: str) -> Response:
    """Have the browser save a response as a file. The page then stays, and only the cookie tells it to stop waiting."""
    disposition = content_disposition_header(as_attachment=True, filename=f"{make_file_stem(name)}.{extension}")
    response["Content-Disposition"] = disposition or ""
    response.set_cookie(DOWNLOAD_COOKIE, "begun", max_age=60, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE)
    return response


def is_htmx(request: HttpRequest) -> bool:
    """Tell whether a script sent the request, and so wants a fragment and not a page."""
    return bool(getattr(request, "htmx", False))


def fragment_response(html: str = "", status: int = 200) -> HttpResponse:
    """Answer a script. The header tells this answer from a sign-in page or a proxy's error."""
    return HttpResponse(html, status=status, headers={"Musterbook-Fragment": "1"})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Show the 404 page. The header tells it from the 404 of a proxy whose server is down."""
    response = page_not_found(request, exception)
    response["Musterbook-Not-Found"] = "1"
    return response


def is_up_to_date(request: HttpRequest, tag: str) -> bool:
    """Tell whether the request is from a live page that already shows what `tag` stands for."""
    return request.method == "GET" and request.GET.get("tag") == tag


def get_posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, or None if nothing was posted."""
    return request.POST if request.method == "POST" else None


def list_posted(data: QueryDict, *left_out: str) -> list[tuple[str, str]]:
    """List a form's names and values without its CSRF token, for a page that asks whether to post them again."""
    names = (name for name in data if name not in ("csrfmiddlewaretoken", *left_out))
    return [(name, value) for name in names for value in data.getlist(name)]


def refuse_huge_requests(get_response: Handler) -> Handler:
    """Answer 413 to a body over the limit. The server has then left it unread, or stopped reading it at the limit."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > LARGEST_REQUEST:
            return HttpResponse(render_to_string("413.html"), status=413)
        return get_response(request)

    return middleware
