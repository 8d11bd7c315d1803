"""What lets a sheet be installed to the home screen and opened without a connection."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static

from characters.services.access import get_access
from characters.ui.decorators import read_only

ICON_SIZES = (192, 512)


@read_only
def manifest(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Describe one character's sheet as an app, so that each character gets its own icon on the home screen."""
    character = get_access(request, pk, "owner_or_gm").character
    app = {
        "id": character.get_absolute_url(),
        "name": str(character),
        "start_url": character.get_absolute_url(),
        "scope": "/",
        "display": "standalone",
        "background_color": "#1c2027",
        "theme_color": "#1c2027",
        "icons": [
            {"src": static(f"icons/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
            for size in ICON_SIZES
        ],
    }
    return JsonResponse(app, content_type="application/manifest+json")


@login_not_required
@read_only
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the worker from among the sheets, since a worker reaches only the addresses below its own."""
    return render(request, "sheets/service_worker.js", content_type="text/javascript")
