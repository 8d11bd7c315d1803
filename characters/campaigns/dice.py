"""Every creation roll that a campaign has seen."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.binding import seat_of
from characters.campaigns.models import Witnessed

PAGE = 100


@never_cache
@require_safe
def creation_dice(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk, "gm")
    log = me.campaign.witnessed.select_related("character__seat").defer("character__file", "character__undo")
    page = Paginator(log.order_by("-id"), PAGE).get_page(request.GET.get("page"))
    return campaign_page(request, me, "campaigns/dice.html", page=page, rows=[(row, *_fate(row)) for row in page])


def _fate(row: Witnessed) -> tuple[str, str]:
    """The character's name, and what became of it. Once it has left, its later names are not this table's to see."""
    character = row.character
    seat = seat_of(character) if character else None
    if character and seat and seat.campaign_id == row.campaign_id:
        return str(character), "Abandoned" if character.deleted_at else "" if character.finished_at else "Draft"
    return row.character_name or "Unnamed", "Left" if character else "Abandoned"
