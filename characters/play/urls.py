from django.urls import path

from characters.play.views import campaign, character

urlpatterns = [
    path("characters/<uuid:pk>/play/", character.play_page, name="play"),
    path("characters/<uuid:pk>/play/notes/", character.notes, name="play_notes"),
    path("characters/<uuid:pk>/play/<slug:name>/", character.action, name="play_act"),
    path("campaigns/<uuid:pk>/rolls/", campaign.rolls, name="rolls"),
    path("campaigns/<uuid:pk>/screen/", campaign.screen, name="screen"),
    path("campaigns/<uuid:pk>/screen/<slug:name>/", campaign.screen_action, name="screen_act"),
]
