"""A campaign's content, and blank tables for it, to download."""

import json
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.campaigns.access import membership
from characters.campaigns.shelves import all_entries
from characters.content.catalogue import kind_or_404
from characters.downloads import download
from rulesets.core.packs import TableFormat, pack_json, pack_table, template

TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@never_cache
@require_safe
def pack(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = membership(request, pk, "gm").campaign
    text = json.dumps(pack_json(campaign.game, all_entries(campaign)), ensure_ascii=False, indent=1)
    return download(text, "application/json", f"{campaign.name} content", "json")


@never_cache
@require_safe
def table(request: HttpRequest, pk: UUID, kind_id: str, form: TableFormat, blank: bool = False) -> HttpResponse:
    campaign = membership(request, pk, "gm").campaign
    game, kind = campaign.game, kind_or_404(campaign, kind_id)
    if form not in TYPES:
        raise Http404
    if blank:
        return download(template(game, kind.id, form), TYPES[form], f"{game.name} {kind.id} template", form)
    return download(pack_table(game, kind.id, all_entries(campaign), form), TYPES[form], f"{campaign} {kind.id}", form)
