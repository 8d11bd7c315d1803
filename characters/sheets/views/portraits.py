"""Serving a portrait, and the page that crops it and puts earlier ones back."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, require_valid
from characters.models import Character
from characters.services import portraits
from characters.services.access import get_access, get_shared_character
from characters.services.export_formats import MOST_ZOOM, Crop
from characters.services.saving import changing_portrait
from characters.ui.decorators import form_page, once, read_only
from characters.ui.link_previews import build_share_card, picture_response


@require_safe
def portrait(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "see").character
    return _serve(request, character, character.portrait_tag)


@login_not_required
@require_safe
def shared_portrait(request: HttpRequest, token: str) -> HttpResponse:
    character = get_shared_character(token)
    return _serve(request, character, character.portrait_tag)


@login_not_required
@read_only
def shared_picture(request: HttpRequest, token: str) -> HttpResponse:
    """Serve the picture that a chat program shows beside the share link."""
    character = get_shared_character(token)
    return picture_response(build_share_card(character), portraits.load_portrait(character))


@require_safe
def kept_portrait(request: HttpRequest, pk: UUID, tag: str) -> HttpResponse:
    """Serve an earlier portrait, or with `?whole` an uncropped one, to whoever edits the character."""
    return _serve(request, get_access(request, pk, "edit").character, tag, whole="whole" in request.GET)


def _serve(request: HttpRequest, character: Character, tag: str, *, whole: bool = False) -> HttpResponse:
    if not tag:
        raise Http404
    etag = f'"{tag}"'
    response = get_conditional_response(request, etag)
    if response is None:
        found = get_object_or_404(character.portraits, tag=tag)
        response = HttpResponse(found.jpeg if whole else portraits.crop_portrait(found), "image/jpeg")
    response["ETag"] = etag
    # The browser asks each time, so a revoked link or a sign-out takes effect at once.
    response["Cache-Control"] = "private, no-cache"
    return response


class Slider(forms.NumberInput):
    input_type = "range"


class CropForm(forms.Form):
    zoom = forms.IntegerField(label="Zoom", min_value=100, max_value=MOST_ZOOM, widget=Slider)
    across = forms.IntegerField(label="Left to right", min_value=0, max_value=100, widget=Slider)
    down = forms.IntegerField(label="Top to bottom", min_value=0, max_value=100, widget=Slider)


@once
def _save(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "edit", lock=True).character
    if tag := request.POST.get("put-back"):
        with changing_portrait(character, "Earlier portrait"):
            if not portraits.switch_portrait(character, tag):
                raise Refused("That picture has been deleted.")
        messages.success(request, "That picture is the portrait again.")
    elif tag := request.POST.get("delete"):
        if not portraits.delete_earlier_picture(character, tag):
            raise Refused("That picture is the portrait now, so it was not deleted.")
        messages.success(request, "That picture is deleted for good.")
    else:
        return _save_crop(request, character)
    return redirect(request.get_full_path())


def _save_crop(request: HttpRequest, character: Character) -> HttpResponse:
    changed = "The portrait has changed since you opened this page. Look it over, and save again."
    require_unchanged(request.POST.get("tag"), character.portrait_tag, changed)
    form = CropForm(request.POST)
    require_valid(form)
    if "preview" in request.POST:
        return _render_page(request, character)
    current = get_object_or_404(character.portraits, tag=character.portrait_tag)
    with changing_portrait(character, "Portrait’s crop"):
        portraits.save_portrait(character, bytes(current.jpeg), Crop(**form.cleaned_data))
    messages.success(request, "The crop is saved.")
    return redirect("step", character.pk, _find_step(character))


@form_page(_save)
def edit_portrait(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _render_page(request, get_access(request, pk, "edit").character)


def _render_page(request: HttpRequest, character: Character) -> HttpResponse:
    context = {
        "character": character,
        "game": character.game,
        "step": _find_step(character),
        "earlier": portraits.list_earlier_pictures(character),
        "most_kept": portraits.KEPT,
    }
    if current := portraits.get_portrait(character):
        posted = CropForm(request.POST)
        crop = Crop(**(posted.cleaned_data if posted.is_valid() else current.crop))
        size = portraits.measure_portrait(current)
        context |= {"form": CropForm(initial=dict(crop)), "size": size, "square": portraits.find_square(size, crop)}
    return render(request, "sheets/portrait.html", context)


def _find_step(character: Character) -> str:
    """Return the wizard's step that has the portrait's field, which stands beside the appearance."""
    steps = character.evaluation.steps.values()
    return next((step.key for step in steps for question in step.questions if question.key == "appearance"), "review")
