"""How often one person may ask for something costly. The rates are `RATES` in the settings."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from characters.common.errors import TooMany
from characters.models import User

View = Callable[..., HttpResponse]

# Django's database cache takes six queries to add one, and loses counts that are made together.
COUNT = """
    INSERT INTO cache (cache_key, value, expires) VALUES (%(key)s, '1', %(end)s)
    ON CONFLICT (cache_key) DO UPDATE SET
        value = CASE WHEN cache.expires > %(now)s THEN CAST(CAST(cache.value AS INTEGER) + 1 AS TEXT) ELSE '1' END,
        expires = CASE WHEN cache.expires > %(now)s THEN cache.expires ELSE excluded.expires END
    RETURNING value
"""


def allow(who: HttpRequest | User, action: str) -> bool:
    """Count one use, in one query. Call it outside a transaction, whose rollback would forget the use."""
    most, seconds = settings.RATES[action]
    if not settings.RATES_APPLY:
        return True
    now, stored = timezone.now(), connection.ops.adapt_datetimefield_value
    values = {"key": f"rate:{action}:{_name(who)}", "now": stored(now), "end": stored(now + timedelta(seconds=seconds))}
    with connection.cursor() as cursor:
        cursor.execute(COUNT, values)
        [(count,)] = cursor.fetchall()
    return bool(int(count) <= most)


def too_many(request: HttpRequest, action: str) -> HttpResponse:
    _, seconds = settings.RATES[action]
    response = render(request, "429.html", {"minutes": seconds // 60}, status=429)
    response["Retry-After"] = seconds
    return response


def limited(action: str) -> Callable[[View], View]:
    """Count every request to a view, and answer those over the rate with the 429 page."""

    def decorate(view: View) -> View:
        @wraps(view)
        def counted(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            return view(request, *args, **kwargs) if allow(request, action) else too_many(request, action)

        return counted

    return decorate


def _name(who: HttpRequest | User) -> str:
    user = who.user if isinstance(who, HttpRequest) else who
    if user.is_authenticated:
        return f"user:{user.pk}"
    address = ip_address(get_adapter().get_client_ip(who))
    if isinstance(address, IPv6Address):
        # One household has a whole /64 to choose from.
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return str(address)


def require(who: HttpRequest | User, action: str) -> None:
    """Count one use, and raise `TooMany` if that is over the rate. Call it outside a transaction."""
    if not allow(who, action):
        raise TooMany(settings.RATES[action][1])
