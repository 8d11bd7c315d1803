from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from characters.accounts.models import User
from characters.api.models import Token
from characters.digests import hashed


class PersonalToken(HttpBearer):
    """Cookies count for nothing here, so no other site can make a browser call the API."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = Token.objects.select_related("user").filter(digest=hashed(token), user__is_active=True).first()
        if found is None:
            return None
        if found.used_on != (today := timezone.localdate()):
            Token.objects.filter(pk=found.pk).update(used_on=today)
        request.user = found.user
        return found.user
