from django.urls import path

from characters.sheets.views import notes, offline, portraits, print_jobs, printing, sheet

urlpatterns = [
    path("characters/<uuid:pk>/", sheet.sheet, name="sheet"),
    path("characters/<uuid:pk>/gear/", sheet.gear_list, name="gear_list"),
    path("characters/<uuid:pk>/play/", sheet.play_bookmark, name="play"),
    path("characters/<uuid:pk>/play/notes/", notes.notes_page, name="play_notes"),
    path("characters/<uuid:pk>/play/<slug:name>/", sheet.play_action, name="play_action"),
    path("characters/<uuid:pk>/manifest.json", offline.manifest, name="manifest"),
    path("characters/service-worker.js", offline.service_worker, name="service_worker"),
    path("characters/<uuid:pk>/portrait.jpg", portraits.portrait, name="portrait"),
    path("characters/<uuid:pk>/portraits/", portraits.edit_portrait, name="edit_portrait"),
    path("characters/<uuid:pk>/portraits/<slug:tag>.jpg", portraits.kept_portrait, name="kept_portrait"),
    path("characters/<uuid:pk>/share/", sheet.share, name="share"),
    path("characters/<uuid:pk>/sheet.pdf", printing.pdf, name="pdf"),
    path("characters/<uuid:pk>/print/", printing.options, name="print"),
    path("characters/<uuid:pk>/text/", printing.text, name="text"),
    path("shared/<slug:token>/", sheet.shared_sheet, name="shared"),
    path("shared/<slug:token>/portrait.jpg", portraits.shared_portrait, name="shared_portrait"),
    path("shared/<slug:token>/preview.jpg", portraits.shared_picture, name="shared_picture"),
    path("shared/<slug:token>/sheet.pdf", printing.shared_pdf, name="shared_pdf"),
    path("shared/<slug:token>/print/", printing.shared_options, name="shared_print"),
    path("shared/<slug:token>/text/", printing.shared_text, name="shared_text"),
    path("blank/", printing.blank_sheets, name="blank_sheets"),
    path("blank/<slug:game_id>.pdf", printing.blank_pdf, name="blank_pdf"),
    path("campaigns/<uuid:pk>/print/", print_jobs.campaign_print, name="campaign_print"),
    path("campaigns/<uuid:pk>/print/<slug:kind>/", print_jobs.print_job, name="print_job"),
    path("campaigns/<uuid:pk>/print/<slug:kind>.pdf", print_jobs.print_job_pdf, name="print_job_pdf"),
]
