"""The administrator's page. It deals in accounts and backups, and shows nothing that people have made."""

import logging

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.accounts import sign_up_links
from characters.accounts.adapter import RESET_LINK_DAYS, build_reset_path
from characters.accounts.forms import SearchForm
from characters.common.http import build_public_url
from characters.common.search import load_page, search_by_name
from characters.models import BackupStatus, User
from characters.models.accounts import HOLDER_PREFIX
from characters.services.access import get_user
from characters.ui.decorators import read_only

PAGE_SIZE = 50
PEOPLE = User.objects.exclude(username__startswith=HOLDER_PREFIX)

logger = logging.getLogger(__name__)


@read_only
def accounts(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    form = SearchForm(request.GET)
    matches = search_by_name(PEOPLE, "username", form.cleaned_data["q"], sort=True) if form.is_valid() else []
    context = {
        "accounts": load_page(PEOPLE, matches, PAGE_SIZE, request.GET.get("page")),
        "query": form.cleaned_data.get("q", ""),
        "sign_up_is_open": settings.SIGN_UP_IS_OPEN,
        "unused_links": sign_up_links.find_unused_links().count(),
        "backups": BackupStatus.load(),
        "backs_up_daily": settings.BACKS_UP_DAILY,
        "has_second_folder": bool(settings.SECOND_BACKUPS_DIR),
    }
    return render(request, "account/administration.html", context)


@require_POST
def set_active(request: HttpRequest, pk: int, active: bool) -> HttpResponse:
    account = _get_ordinary_account(request, pk)
    User.objects.filter(pk=pk).update(is_active=active)
    done = "reactivated" if active else "deactivated"
    logger.info("Administrator %d %s account %d", request.user.pk, done, pk)
    messages.success(request, f"{account} is {done}.")
    return redirect(f"{reverse('administration')}?{urlencode({'q': account.username})}")


@never_cache
@require_POST
def make_reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    account = _get_ordinary_account(request, pk)
    logger.info("Administrator %d made a password link for account %d", request.user.pk, pk)
    about = f"Whoever follows it can set a new password for {account}, once, within {RESET_LINK_DAYS} days."
    return _show_link(request, "Password link", about, build_reset_path(account))


@never_cache
@require_POST
def make_sign_up_link(request: HttpRequest) -> HttpResponse:
    logger.info("Administrator %d made a sign-up link", _require_administrator(request).pk)
    about = f"It lets one person sign up, within {sign_up_links.LINK_DAYS} days."
    return _show_link(request, "Sign-up link", about, sign_up_links.create_link())


@require_POST
def cancel_sign_up_links(request: HttpRequest) -> HttpResponse:
    logger.info("Administrator %d cancelled the sign-up links", _require_administrator(request).pk)
    sign_up_links.cancel_links()
    messages.success(request, "The unused sign-up links are cancelled.")
    return redirect("administration")


def _show_link(request: HttpRequest, title: str, about: str, path: str) -> HttpResponse:
    context = {"title": title, "about": about, "link": build_public_url(request, path)}
    return render(request, "account/link.html", context)


def _require_administrator(request: HttpRequest) -> User:
    user = get_user(request)
    if not user.is_superuser:
        raise PermissionDenied
    return user


def _get_ordinary_account(request: HttpRequest, pk: int) -> User:
    """Return an account that is no administrator's, so that administrators cannot lock each other out."""
    _require_administrator(request)
    return get_object_or_404(PEOPLE, pk=pk, is_superuser=False)
