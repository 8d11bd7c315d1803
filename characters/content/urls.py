from django.urls import include, path

from characters.content import adopting, allowing, browsing, editing, exporting, importing, updating

one_campaign = [
    path("", browsing.content, name="content"),
    path("allow/", allowing.allow, name="allow_content"),
    path("import/", importing.give, name="import_content"),
    path("import/preview/", importing.preview, name="import_preview"),
    path("pack.json", exporting.pack, name="export_pack"),
    path("adopt/<uuid:character_pk>/<slug:kind_id>/<str:entry_id>/", adopting.adopt, name="adopt_entry"),
    path("<slug:kind_id>/entries.<slug:form>", exporting.table, name="export_table"),
    path("<slug:kind_id>/template.<slug:form>", exporting.table, {"blank": True}, name="content_template"),
    path("<slug:kind_id>/add/", editing.edit, name="add_entry"),
    path("<slug:kind_id>/<str:entry_id>/edit/", editing.edit, name="edit_entry"),
    path("<slug:kind_id>/<str:entry_id>/delete/", editing.delete, name="delete_entry"),
]

urlpatterns = [
    path("campaigns/<uuid:pk>/content/", include(one_campaign)),
    path("characters/<uuid:pk>/updates/", updating.updates, name="updates"),
]
