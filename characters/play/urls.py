from django.urls import path

from characters.play import views

urlpatterns = [
    path("campaigns/<uuid:pk>/rolls/", views.rolls, name="rolls"),
    path("campaigns/<uuid:pk>/screen/", views.screen, name="screen"),
    path("campaigns/<uuid:pk>/screen/<slug:name>/", views.screen_action, name="screen_action"),
]
