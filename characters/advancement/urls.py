from django.urls import path

from characters.advancement import views

urlpatterns = [
    path("characters/<uuid:pk>/advance/", views.advance, name="advance"),
    path("characters/<uuid:pk>/adjust/", views.adjust, name="adjust"),
    path("campaigns/<uuid:pk>/grants/", views.grants, name="grants"),
]
