from django.urls import include, path

from characters.play.views import encounters, screen, sessions

one_campaign = [
    path("rolls/", screen.rolls, name="rolls"),
    path("screen/", screen.screen, name="screen"),
    path("screen/<slug:name>/", screen.screen_action, name="screen_action"),
    path("encounters/", encounters.encounters, name="encounters"),
    path("encounters/<int:encounter_pk>/blocks/new/", encounters.stat_block, name="add_stat_block"),
    path("encounters/<int:encounter_pk>/blocks/<int:block_pk>/", encounters.stat_block, name="stat_block"),
    path("encounters/<slug:name>/", encounters.encounter_action, name="encounter_action"),
    path("sessions/", sessions.sessions, name="sessions"),
    path("sessions/<int:number>/", sessions.session, name="session"),
]

urlpatterns = [path("campaigns/<uuid:pk>/", include(one_campaign))]
