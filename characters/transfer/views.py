"""Downloading a character, a campaign or an account, and importing any of them."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import BaseModel

from characters.common.errors import Refused
from characters.common.http import download_response, make_file_stem
from characters.models import Campaign
from characters.services import rates
from characters.services.access import get_access, get_member, get_user
from characters.services.character_export import export_character
from characters.services.export_formats import CharacterFile, Manifest
from characters.transfer.archive_export import export_account, export_campaign
from characters.transfer.archive_import import read_upload, store_upload
from rulesets.core.file import UnreadableError
from rulesets.core.words import counted

SCHEMAS: dict[str, type[BaseModel]] = {"character": CharacterFile, "archive": Manifest}


@never_cache
@require_safe
def character_file(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "trusted")
    return download_response(export_character(access), "application/json", str(access.character), "json")


@never_cache
@require_safe
def campaign_archive(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    me = get_member(request, pk, "gm")
    if not rates.allow(request, "transfer"):
        return rates.too_many(request, "transfer")
    return FileResponse(export_campaign(me), as_attachment=True, filename=f"{make_file_stem(me.campaign.name)}.zip")


@never_cache
@require_safe
def account_archive(request: HttpRequest) -> HttpResponseBase:
    user = get_user(request)
    if not rates.allow(request, "transfer"):
        return rates.too_many(request, "transfer")
    return FileResponse(
        export_account(user), as_attachment=True, filename=f"musterbook-{make_file_stem(str(user))}.zip"
    )


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A character file or an archive",
        widget=forms.FileInput({"accept": ".json,.zip,application/json,application/zip"}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def data(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        if not rates.allow(request, "transfer"):
            return rates.too_many(request, "transfer")
        file = form.cleaned_data["file"]
        try:
            upload = read_upload(file, file.size)
            made = store_upload(request, upload)
        except (UnreadableError, Refused) as error:
            form.add_error("file", f"Nothing was imported. {error}")
        else:
            campaigns = sum(isinstance(each, Campaign) for each in made)
            characters = counted(len(made) - campaigns, "character|characters")
            what = f"{characters} and {counted(campaigns, 'campaign|campaigns')}"
            binned = f" The bin got {len(upload.binned):,}, as in the archive." if upload.binned else ""
            messages.success(request, f"Imported {made[0] if len(made) == 1 else what}.{binned}")
            return redirect(made[0] if len(made) == 1 else "home")
    return render(request, "transfer/data.html", {"form": form}, status=400 if form.is_bound else 200)


@login_not_required
@require_safe
def schema(request: HttpRequest, name: str) -> HttpResponse:
    if name not in SCHEMAS:
        raise Http404
    published = {"$schema": "https://json-schema.org/draft/2020-12/schema", **SCHEMAS[name].model_json_schema()}
    return JsonResponse(published, json_dumps_params={"indent": 2})
