"""The pages of Help. None needs an account."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from characters.help.guides import find_guides, load_guide
from characters.ui.decorators import read_only
from characters.ui.link_previews import preview_site
from rulesets.core.game import games

FIRST_GUIDES = ("players/player-guide", "players/play", "players/gm-guide")


@login_not_required
@read_only
def index(request: HttpRequest) -> HttpResponse:
    names = [name for name in find_guides() if name.rpartition("/")[0] == "players"]
    names.sort(key=lambda name: FIRST_GUIDES.index(name) if name in FIRST_GUIDES else len(FIRST_GUIDES))
    return render(request, "help/index.html", {"games": games().values(), "guides": list(map(load_guide, names))})


@login_not_required
@read_only
def primer(request: HttpRequest, game_id: str) -> HttpResponse:
    if game_id not in games():
        raise Http404
    reference = f"players/games/{game_id}"
    game = games()[game_id]
    context = {
        "game": game,
        "reference": reference if reference in find_guides() else "",
        "preview": preview_site(request, f"How {game.name} plays", game.pitch),
    }
    return render(request, "help/primer.html", context)


@login_not_required
@read_only
def guide(request: HttpRequest, name: str) -> HttpResponse:
    if name not in find_guides():
        raise Http404
    return render(request, "help/guide.html", {"guide": load_guide(name)})
