from django.conf import settings
from django.http import HttpRequest


def for_others(request: HttpRequest, path: str) -> str:
    """An address to hand to somebody else. The one that this visitor came by may work only on their own machine."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
