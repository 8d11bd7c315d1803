"""The Content tab."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.shelves import entries_by_kind
from characters.content.catalogue import SOURCES, key_of, library_of, search
from characters.content.offers import open_offers
from characters.content.wording import Shown

PER_PAGE = 40


@never_cache
@require_safe
def content(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk)
    campaign, library = me.campaign, library_of(me.campaign)
    found = [entry for entry in search(library, request.GET) if me.is_gm or not library.refusal(entry)]
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    barred, own = set(campaign.barred), entries_by_kind(campaign)
    return campaign_page(
        request,
        me,
        "content/list.html",
        page=page,
        rows=[
            (Shown(entry, library), key_of(entry), key_of(entry) in barred, library.refusal(entry)) for entry in page
        ],
        kind=campaign.game.kind.get(request.GET.get("kind", "")),
        sources=SOURCES,
        own_kinds=[kind for kind in campaign.game.kinds if kind.id in own],
        offers=open_offers(campaign) if me.is_gm else (),
    )
