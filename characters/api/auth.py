"""Signs a program in by its personal token."""

from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from characters.common.hashing import hash_secret
from characters.common.storage import try_write
from characters.models import ApiToken, User


class PersonalToken(HttpBearer):
    """Accepts a Bearer token and no cookie, so that no other site can make a browser call the API."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = ApiToken.objects.select_related("user").filter(digest=hash_secret(token), user__is_active=True).first()
        if found is None:
            return None
        if found.used_on != (today := timezone.localdate()):
            try_write(lambda: ApiToken.objects.filter(pk=found.pk).update(used_on=today))
        request.user = found.user
        return found.user
