from django.urls import path

from characters.wizard import views

urlpatterns = [
    path("characters/<uuid:pk>/build/", views.resume, name="resume"),
    path("characters/<uuid:pk>/build/<slug:key>/", views.step, name="step"),
]
