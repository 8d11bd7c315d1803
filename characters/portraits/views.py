from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from characters.access import character_for, shared_character
from characters.models import Character
from characters.portraits import images


@require_safe
def portrait(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _picture(request, character_for(request, pk, "see").character)


@login_not_required
@require_safe
def shared_portrait(request: HttpRequest, token: str) -> HttpResponse:
    return _picture(request, shared_character(token))


def _picture(request: HttpRequest, character: Character) -> HttpResponse:
    if not character.portrait_tag:
        raise Http404
    etag = f'"{character.portrait_tag}"'
    response = get_conditional_response(request, etag) or HttpResponse(images.load(character), "image/jpeg")
    # The browser asks each time, so a revoked link or a sign-out takes effect at once.
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response
