"""My characters: listing, renaming, deleting and restoring them."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from characters.common.errors import require_valid
from characters.common.http import get_posted
from characters.common.search import load_page
from characters.home.forms import FinderForm, RenameForm
from characters.services.access import get_access, get_user
from characters.services.approval import get_approval
from characters.services.erasure import release_table_rolls
from characters.services.kept_input import find_input
from characters.services.saving import save_player_edit
from characters.services.seats import list_memberships, require_room
from characters.ui.decorators import form_action, form_page, once, read_only
from characters.ui.link_previews import SITE_CARD, picture_response, preview_site
from characters.ui.unsent_forms import KEPT_FORM
from rulesets.core.game import games

PER_PAGE = 12


@login_not_required
@read_only
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return _welcome(request)
    user = get_user(request)
    mine = user.characters.defer("undo")
    is_listed = Q(deleted_at=None) & (Q(seat=None) | Q(seat__npc=False))
    counts = mine.values("game_id").annotate(listed=Count("pk", filter=is_listed), binned=Count("deleted_at"))
    listed = {row["game_id"]: row["listed"] for row in counts}
    memberships = list_memberships(user)
    finder = FinderForm(
        request.GET,
        [game for game in games().values() if listed.get(game.id)],
        [member.campaign for member in memberships if member.own],
    )
    found = finder.find(mine.filter(is_listed))
    page = load_page(mine.select_related("seat__campaign"), found, PER_PAGE, request.GET.get("page"))
    context = {
        "games": games().values(),
        "total": sum(listed.values()),
        "finder": finder,
        "characters": page,
        "cards": [(character, get_approval(character)) for character in page],
        "memberships": [member for member in memberships if member.is_gm or not (member.own or member.has_notice)],
        "removals": [member for member in memberships if member.has_notice],
        # A sign-in that went by way of a password link has lost the address of this form.
        "unsent_form": KEPT_FORM in request.session and find_input(user, request.session[KEPT_FORM]),
        "binned": sum(row["binned"] for row in counts),
        "just_deleted": "deleted" in request.GET and mine.exclude(deleted_at=None).order_by("-deleted_at").first(),
    }
    return render(request, "home/home.html", context)


def _welcome(request: HttpRequest) -> HttpResponse:
    """Show a visitor what Musterbook does, with a sheet of the game that `?game=` names."""
    example = games().get(request.GET.get("game", "")) or next(iter(games().values()))
    context = {"games": games().values(), "example": example, "preview": preview_site(request)}
    return render(request, "home/welcome.html", context)


@login_not_required
@read_only
def site_picture(request: HttpRequest) -> HttpResponse:
    return picture_response(SITE_CARD)


@once
def _rename(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "own", lock=True).character
    form = RenameForm(request.POST)
    require_valid(form)
    save_player_edit(character, character.document.with_answers(form.cleaned_data), by=character.owner, label="Name")
    return redirect("home")


@form_page(_rename, "The name was not changed.")
def rename(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Show the form that is also on a character's card, so that a refused name can be corrected."""
    character = get_access(request, pk, "own").character
    form = RenameForm(get_posted(request), initial={"name": character.name})
    return render(request, "home/rename.html", {"character": character, "game": character.game, "form": form})


@form_action("home")
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "edit", deleted=None)
    access.character.set_deleted(deleted=True)
    if access.seat and access.seat.npc:
        messages.success(request, f"{access.character} is deleted. Any GM can restore it under Encounters.")
        return redirect(access.seat.campaign)
    return redirect(f"{reverse('home')}?deleted")


@form_action("bin", outcome="It stays in the bin.")
def restore(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "edit", deleted=None).character
    seat = character.current_seat
    if seat and character.deleted_at:
        require_room(seat.campaign)
    character.set_deleted(deleted=False)
    messages.success(request, f"{character} is back.")
    return redirect(seat.campaign if seat and seat.npc else "home")


@form_action("bin")
def erase(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Delete a character for good. It must be in the bin, so that no single click loses one."""
    character = get_access(request, pk, "own", deleted=True).character
    release_table_rolls(character.owner.characters.filter(pk=pk))
    character.delete()
    return redirect("bin")


@read_only
def bin_page(request: HttpRequest) -> HttpResponse:
    binned = get_user(request).characters.exclude(deleted_at=None).defer("file", "undo").order_by("-deleted_at")
    return render(request, "home/bin.html", {"characters": Paginator(binned, 50).get_page(request.GET.get("page"))})
