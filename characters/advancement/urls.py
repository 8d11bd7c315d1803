from django.urls import path

from characters.advancement import views

urlpatterns = [
    path("characters/<uuid:pk>/advance/", views.advance, name="advance"),
    path("characters/<uuid:pk>/advance/career/", views.career_page, name="career"),
    path("campaigns/<uuid:pk>/grants/", views.grants, name="grants"),
]
