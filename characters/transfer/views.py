from typing import Any
from uuid import UUID

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import BaseModel

from characters.access import character_for, signed_in
from characters.accounts import rates
from characters.campaigns.access import membership
from characters.campaigns.models import Campaign
from characters.downloads import download, file_stem
from characters.refusal import Refused
from characters.transfer import farewell, packing, unpacking
from characters.transfer.exporting import export_character
from characters.transfer.formats import CharacterFile, Manifest
from rulesets.core.file import UnreadableError
from rulesets.core.words import counted

SCHEMAS: dict[str, type[BaseModel]] = {"character": CharacterFile, "archive": Manifest}


@never_cache
@require_safe
def character_file(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = character_for(request, pk, "trusted")
    return download(export_character(access), "application/json", str(access.character), "json")


@never_cache
@require_safe
def campaign_archive(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    me = membership(request, pk, "gm")
    if not rates.allow(request, "transfer"):
        return rates.too_many(request, "transfer")
    return FileResponse(packing.pack_campaign(me), as_attachment=True, filename=f"{file_stem(me.campaign.name)}.zip")


@never_cache
@require_safe
def account_archive(request: HttpRequest) -> HttpResponseBase:
    user = signed_in(request)
    if not rates.allow(request, "transfer"):
        return rates.too_many(request, "transfer")
    return FileResponse(
        packing.pack_account(user), as_attachment=True, filename=f"musterbook-{file_stem(str(user))}.zip"
    )


class ImportForm(forms.Form):
    file = forms.FileField(
        label="A character file or an archive",
        widget=forms.FileInput({"accept": ".json,.zip,application/json,application/zip"}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def data(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        if not rates.allow(request, "transfer"):
            return rates.too_many(request, "transfer")
        file = form.cleaned_data["file"]
        try:
            upload = unpacking.read_upload(file, file.size)
            made = unpacking.store_upload(request, upload)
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


class FarewellForm(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_password(self) -> Any:
        # Through the sign-in's own check, so that its limit on wrong guesses holds here too.
        user, password = signed_in(self.request), self.cleaned_data["password"]
        if (
            get_adapter(self.request).authenticate(self.request, username=user.get_username(), password=password)
            != user
        ):
            raise forms.ValidationError("That is not your password.")
        return password


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def delete_account(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), FarewellForm(request)
    if form.is_valid():
        farewell.delete_account(user)
        auth.logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    context = {
        "form": form,
        "characters": user.characters.exclude(seat__npc=True).count(),
        "partings": farewell.partings(user),
    }
    return render(request, "transfer/delete_account.html", context, status=400 if form.is_bound else 200)


@login_not_required
@require_safe
def schema(request: HttpRequest, name: str) -> HttpResponse:
    if name not in SCHEMAS:
        raise Http404
    published = {"$schema": "https://json-schema.org/draft/2020-12/schema", **SCHEMAS[name].model_json_schema()}
    return JsonResponse(published, json_dumps_params={"indent": 2})
