from django.urls import path

from characters.home.views import characters, start, unsent_form

urlpatterns = [
    path("", characters.home, name="home"),
    path("preview.jpg", characters.site_picture, name="site_picture"),
    path("bin/", characters.bin_page, name="bin"),
    path("characters/<uuid:pk>/rename/", characters.rename, name="rename"),
    path("characters/<uuid:pk>/delete/", characters.delete, name="delete"),
    path("characters/<uuid:pk>/restore/", characters.restore, name="restore"),
    path("characters/<uuid:pk>/erase/", characters.erase, name="erase"),
    path("characters/<uuid:pk>/copy/", start.copy, name="copy"),
    path("unsent/<uuid:pk>/", unsent_form.unsent_form, name="unsent_form"),
    path("new/<slug:game_id>/", start.start, name="start"),
    path("campaigns/<uuid:pk>/add/", start.start, name="add_character"),
    path("campaigns/<uuid:pk>/npcs/", start.make_npcs, name="npcs"),
]
