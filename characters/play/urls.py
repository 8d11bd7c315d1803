from django.urls import path

from characters.play import views

urlpatterns = [
    path("characters/<uuid:pk>/play/", views.play_page, name="play"),
    path("characters/<uuid:pk>/play/notes/", views.notes_page, name="play_notes"),
    path("characters/<uuid:pk>/play/<slug:name>/", views.play_action, name="play_action"),
    path("campaigns/<uuid:pk>/rolls/", views.rolls, name="rolls"),
    path("campaigns/<uuid:pk>/screen/", views.screen, name="screen"),
    path("campaigns/<uuid:pk>/screen/<slug:name>/", views.screen_action, name="screen_action"),
]
