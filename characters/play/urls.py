from django.urls import path

from characters.play import table, views

urlpatterns = [
    path("characters/<uuid:pk>/play/", views.play, name="play"),
    path("characters/<uuid:pk>/play/notes/", views.notes, name="play_notes"),
    path("characters/<uuid:pk>/play/<slug:name>/", views.act, name="play_act"),
    path("campaigns/<uuid:pk>/rolls/", table.rolls, name="rolls"),
    path("campaigns/<uuid:pk>/screen/", table.screen, name="screen"),
    path("campaigns/<uuid:pk>/screen/<slug:name>/", table.screen_act, name="screen_act"),
]
