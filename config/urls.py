from django.urls import include, path

urlpatterns = [
    path("accounts/", include("characters.accounts.urls")),
    path("", include("characters.urls")),
]
