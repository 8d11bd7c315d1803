"""Keeping a form that arrives after its sign-in has ended, until its author signs in and confirms it.

Every form names the user for whom it was drawn, in a signed field (see `ui.markup.form_tokens`). A form that fails
the sign-in or CSRF check is kept for that user alone, and its view does not run. The page `unsent_form` then offers
to post it again with a fresh CSRF token. Scripts have their own queue, and are left alone.
"""

import json
import re
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from characters.common.http import is_htmx, list_posted
from characters.common.storage import try_write
from characters.models import User
from characters.services.access import get_user
from characters.services.kept_input import MOST_BYTES, find_input, keep_input, try_keep_upload
from characters.ui.markup import AUTHOR_FIELD

AUTHOR_LIFE = timedelta(days=30)
SECRET = re.compile("password|webhook")
"""A field with such a name is never kept."""
KEPT_FILE = "kept-file:"
"""A field named this and a file field's name posts the id of a kept upload, to stand in for that file."""
KEPT_FORM = "kept-form"
"""This field of a confirmed form, and this key of the session, hold the id under which the form is kept."""


class KeptInputMiddleware(MiddlewareMixin):
    """Keeps a form whose author is not the signed-in user, and puts kept uploads back among a form's files."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False) or is_htmx(request):
            return None
        author = _find_author(request)
        if author and author != request.user:
            return _keep_form(request, author)
        if request.user.is_authenticated:
            _restore_files(request)
            vars(request)["kept_form"] = request.POST.get(KEPT_FORM)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Forget a confirmed form once its view has saved it or handed it back."""
        pk = getattr(request, "kept_form", None)
        if pk and response.status_code in (200, 302, 400, 409) and (kept := find_input(get_user(request), pk)):
            try_write(kept.delete)
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Keep a form whose CSRF token has gone stale. Django calls this by the CSRF_FAILURE_VIEW setting."""
    author = None if is_htmx(request) else _find_author(request)
    return _keep_form(request, author) if author else _render_expired(request)


def _find_author(request: HttpRequest) -> User | None:
    """Return the user for whom one of our own pages drew the posted form, if it needs a sign-in."""
    own_origins = (None, f"{request.scheme}://{request.get_host()}", settings.PUBLIC_URL)
    needs_sign_in = request.resolver_match and getattr(request.resolver_match.func, "login_required", True)
    if not needs_sign_in or request.headers.get("Origin") not in own_origins:
        return None
    try:
        pk = signing.loads(request.POST.get(AUTHOR_FIELD, ""), salt=AUTHOR_FIELD, max_age=AUTHOR_LIFE)
    except signing.BadSignature:
        return None
    return get_user(request) if pk == request.user.pk else User.objects.filter(pk=pk, is_active=True).first()


def _keep_form(request: HttpRequest, author: User) -> HttpResponse:
    fields = [field for field in list_posted(request.POST, AUTHOR_FIELD, KEPT_FORM) if not SECRET.search(field[0])]
    for name in list(request.FILES)[:1]:  # No form has more than one file.
        if upload := try_keep_upload(author, request.FILES.get(name)):
            fields.append((KEPT_FILE + name, str(upload.pk)))
    content = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
    action = request.get_full_path()
    kept = try_write(lambda: keep_input(author, content, action=action)) if len(content) <= MOST_BYTES else None
    if not kept:
        return _render_expired(request)
    request.session[KEPT_FORM] = str(kept.pk)
    if not request.user.is_authenticated:
        messages.warning(request, "You were signed out, so that is not saved yet. We have kept it: sign in to send it.")
    return redirect("unsent_form", kept.pk)


def _render_expired(request: HttpRequest) -> HttpResponse:
    return render(request, "403_csrf.html", status=403)


def _restore_files(request: HttpRequest) -> None:
    """Put a kept upload where its file would be, unless another file was chosen."""
    field = next((name for name in request.POST if name.startswith(KEPT_FILE)), "")
    name = field.removeprefix(KEPT_FILE)
    if field and name not in request.FILES:
        kept = find_input(get_user(request), request.POST.get(field, ""))
        if kept and kept.name:
            request.FILES[name] = SimpleUploadedFile(kept.name, bytes(kept.content))
