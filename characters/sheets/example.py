"""The top of a ready-made character's sheet, which the first page shows to a visitor."""

from functools import cache
from typing import Any

from django.utils.safestring import SafeString

from characters.models import Character
from characters.sheets.display import SheetDisplay
from characters.ui.fragments import render_fragment
from characters.ui.play_forms import PlayForms
from rulesets.core.game import Game
from rulesets.core.ready_made import ready_made


@cache
def render_example_sheet(game: Game[Any]) -> SafeString:
    """Render the game's first ready-made character as a share link would show it, or nothing if the game has none."""
    document = next(iter(ready_made(game).values()), None)
    if document is None:
        return SafeString()
    # Without an id, it asks the database for no seat and no play state.
    character = Character(id=None, game_id=game.id, name=document.name, file=document.as_json())
    # Nobody can play it, so it has no forms, and needs only the static `PlayForms.anchor`.
    return render_fragment("sheets/live/example.jinja", page=SheetDisplay(character, None), forms=PlayForms)
