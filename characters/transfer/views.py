"""Downloading a character, a campaign or an account, and importing any of them."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from pydantic import BaseModel

from characters.common.errors import Refused
from characters.common.http import download_response, mark_as_download
from characters.services import rates
from characters.services.access import get_access, get_member, get_user
from characters.services.character_export import export_character
from characters.services.export_formats import CharacterFile
from characters.services.idempotency import find_result, form_key, run_once
from characters.services.kept_input import try_keep_upload
from characters.services.staging import stage_import
from characters.transfer.archive_export import export_account, export_campaign
from characters.transfer.archive_formats import Manifest
from characters.transfer.archive_import import stage_upload
from characters.ui.decorators import form_page, on_refusal, read_only, refusal_page
from rulesets.core.file import UnreadableError
from rulesets.core.words import counted

SCHEMAS: dict[str, type[BaseModel]] = {"character": CharacterFile, "archive": Manifest}


@read_only
def character_file(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    export = export_character(access)
    if export.left_out:
        left_out = counted(export.left_out, "older entry|older entries")
        messages.warning(request, f"The file of {access.character} had no room for {left_out}. An archive has it all.")
    return download_response(export.content, "application/json", str(access.character), "json")


@read_only
@on_refusal(refusal_page)
def campaign_archive(request: HttpRequest, pk: UUID) -> Any:
    member = get_member(request, pk, "gm")
    rates.require(request, "transfer")
    return _zip_response(export_campaign(member), member.campaign.name)


@read_only
@on_refusal(refusal_page)
def account_archive(request: HttpRequest) -> Any:
    user = get_user(request)
    rates.require(request, "transfer")
    return _zip_response(export_account(user), f"musterbook-{user}")


def _zip_response(parts: Iterator[bytes], name: str) -> StreamingHttpResponse:
    return mark_as_download(StreamingHttpResponse(parts, "application/zip"), name, "zip")


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A character file or an archive",
        widget=forms.FileInput({"accept": ".json,.zip,application/json,application/zip"}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )


def _import_upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        raise Refused(form.errors["file"][0])
    rates.require(request, "transfer")
    file = form.cleaned_data["file"]
    key = form_key(request)
    if location := find_result(key):
        return redirect(location)
    with stage_import(get_user(request)) as staging:
        try:
            imported = stage_upload(file, file.size, staging)
        except UnreadableError as error:
            raise Refused(str(error)) from error

        def hand_over() -> str:
            staging.hand_over()
            messages.success(request, imported.describe())
            return imported.only.get_absolute_url() if imported.only else reverse("home")

        return redirect(run_once(key, hand_over))


@form_page(_import_upload, "Nothing was imported.")
def data(request: HttpRequest) -> HttpResponse:
    kept_file = try_keep_upload(get_user(request), request.FILES.get("file"))
    return render(request, "transfer/data.html", {"form": UploadForm(), "kept_file": kept_file})


@login_not_required
@require_safe
def schema(request: HttpRequest, name: str) -> HttpResponse:
    if name not in SCHEMAS:
        raise Http404
    published = {"$schema": "https://json-schema.org/draft/2020-12/schema", **SCHEMAS[name].model_json_schema()}
    return JsonResponse(published, json_dumps_params={"indent": 2})
