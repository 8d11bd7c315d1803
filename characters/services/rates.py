"""Limits how often one person may ask for something costly. The rates are `RATES` in the settings."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from characters.common.errors import TooMany
from characters.common.storage import try_write
from characters.models import RateCount, User

READS = {"pdf", "generate", "transfer"}
"""These actions go on uncounted while the database takes no writes. Mail does not."""


def allow(who: HttpRequest | User, action: str) -> bool:
    """Count one use, and tell whether it is within the rate. Call it outside a transaction, which could undo that."""
    if not settings.RATES_APPLY:
        return True
    most, seconds = settings.RATES[action]
    now = timezone.now()
    key = f"{action}:{_identify(who)}"

    @transaction.atomic
    def count_use() -> int:
        RateCount.objects.filter(expires_at__lte=now).delete()
        period = {"expires_at": now + timedelta(seconds=seconds)}
        count, _ = RateCount.objects.select_for_update().get_or_create(period, key=key)
        count.uses += 1
        count.save()
        return count.uses

    uses = try_write(count_use) if action in READS else count_use()
    if uses is None:
        return not RateCount.objects.filter(key=key, expires_at__gt=now, uses__gte=most).exists()
    return uses <= most


def require(who: HttpRequest | User, action: str) -> None:
    """Count one use, and raise `TooMany` if that is over the rate. Call it outside a transaction."""
    if not allow(who, action):
        raise TooMany(settings.RATES[action][1])


def _identify(who: HttpRequest | User) -> str:
    """Return the account, or for a visitor the address, that a use counts against."""
    user = who.user if isinstance(who, HttpRequest) else who
    if user.is_authenticated:
        return f"user:{user.pk}"
    address = ip_address(get_adapter().get_client_ip(who))
    if isinstance(address, IPv6Address):
        # One household has a whole /64 to choose from.
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return str(address)
