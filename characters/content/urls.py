from django.urls import include, path

from characters.content.views import entries, imports, listing, updates

one_campaign = [
    path("", listing.content, name="content"),
    path("allow/", listing.allow, name="allow_content"),
    path("import/", imports.import_content, name="import_content"),
    path("import/preview/", imports.import_preview, name="import_preview"),
    path("pack.json", listing.download_pack, name="export_pack"),
    path("adopt/<uuid:character_pk>/<slug:kind_id>/<str:entry_id>/", updates.adopt, name="adopt_entry"),
    path("<slug:kind_id>/entries.<slug:extension>", listing.download_table, name="export_table"),
    path("<slug:kind_id>/template.<slug:extension>", listing.download_table, {"blank": True}, name="content_template"),
    path("<slug:kind_id>/add/", entries.edit_entry, name="add_entry"),
    path("<slug:kind_id>/<str:entry_id>/edit/", entries.edit_entry, name="edit_entry"),
    path("<slug:kind_id>/<str:entry_id>/delete/", entries.delete_entry_page, name="delete_entry"),
]

urlpatterns = [
    path("campaigns/<uuid:pk>/content/", include(one_campaign)),
    path("characters/<uuid:pk>/updates/", updates.updates, name="updates"),
]
