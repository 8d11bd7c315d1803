from django.urls import path

from characters.wizard import views
from characters.wizard.advancing import views as advancing

urlpatterns = [
    path("characters/<uuid:pk>/build/", views.resume, name="resume"),
    path("characters/<uuid:pk>/build/<slug:key>/", views.step, name="step"),
    path("characters/<uuid:pk>/advance/<int:number>/", advancing.spend, name="spend"),
    path("characters/<uuid:pk>/advance/plan/", advancing.plan, name="plan"),
    path("characters/<uuid:pk>/advance/plan/<int:number>/", advancing.plan_part, name="plan_part"),
]
