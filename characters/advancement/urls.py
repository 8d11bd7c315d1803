from django.urls import path

from characters.advancement import party, views

urlpatterns = [
    path("characters/<uuid:pk>/advance/", views.advance, name="advance"),
    path("campaigns/<uuid:pk>/grants/", party.grants, name="grants"),
]
