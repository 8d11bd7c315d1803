"""The addresses that belong to no one character."""

from django.urls import path

from characters.sheets.printing import gm, views

urlpatterns = [
    path("blank/", views.blank_sheets, name="blank_sheets"),
    path("blank/<slug:game_id>.pdf", views.blank_pdf, name="blank_pdf"),
    path("campaigns/<uuid:pk>/print/", gm.campaign_print, name="campaign_print"),
    path("campaigns/<uuid:pk>/print/<slug:kind>/", gm.print_job, name="print_job"),
    path("campaigns/<uuid:pk>/print/<slug:kind>.pdf", gm.print_job_pdf, name="print_job_pdf"),
]
