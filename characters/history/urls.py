from django.urls import include, path

from characters.history import views

one_character = [
    path("history/", views.history, name="history"),
    path("history/<int:version_pk>/", views.version, name="version"),
    path("history/<int:version_pk>/entry/", views.history_entry, name="history_entry"),
    path("history/texts/", views.earlier_texts, name="earlier_texts"),
    path("ledger/", views.ledger, name="ledger"),
]

urlpatterns = [path("characters/<uuid:pk>/", include(one_character))]
