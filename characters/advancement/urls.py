from django.urls import path

from characters.advancement import views

urlpatterns = [
    path("characters/<uuid:pk>/advance/", views.advance, name="advance"),
    path("campaigns/<uuid:pk>/grants/", views.grants, name="grants"),
]
