from django.urls import path

from characters.transfer import views

urlpatterns = [
    path("data/", views.data, name="data"),
    path("data/all.zip", views.account_archive, name="account_archive"),
    path("characters/<uuid:pk>/character.json", views.character_file, name="file"),
    path("campaigns/<uuid:pk>/campaign.zip", views.campaign_archive, name="campaign_archive"),
    path("schemas/<slug:name>.json", views.schema, name="schema"),
]
