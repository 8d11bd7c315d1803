from django.urls import path

from characters.help import views

urlpatterns = [
    path("help/", views.index, name="help"),
    path("help/games/<slug:game_id>/", views.primer, name="primer"),
    path("help/<path:name>/", views.guide, name="guide"),
]
