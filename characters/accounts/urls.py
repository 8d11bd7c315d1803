"""Only these of allauth's pages are served: the rest need mail."""

from allauth.account import views as allauth
from django.urls import path

from characters.accounts.views import SignUpView, no_password

urlpatterns = [
    path("sign-up/", SignUpView.as_view(), name="account_signup"),
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("password/set/", no_password, name="account_set_password"),
]
