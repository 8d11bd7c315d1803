from django.urls import include, path

urlpatterns = [
    path("", include("characters.urls")),
]

handler404 = "characters.common.http.not_found"
