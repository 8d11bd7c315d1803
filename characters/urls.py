from django.urls import include, path

urlpatterns = [
    path("", include("characters.home.urls")),
    path("", include("characters.wizard.urls")),
    path("", include("characters.sheets.urls")),
    path("", include("characters.advancement.urls")),
    path("", include("characters.history.urls")),
    path("", include("characters.play.urls")),
    path("", include("characters.campaigns.urls")),
    path("", include("characters.content.urls")),
    path("", include("characters.transfer.urls")),
    path("", include("characters.help.urls")),
    path("", include("characters.accounts.urls")),
    path("", include("characters.api.urls")),
]
