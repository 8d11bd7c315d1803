from allauth.account import views as allauth
from django.urls import include, path

from characters.accounts import address, administration, recovery, views

administering = [
    path("", administration.accounts, name="administration"),
    path("sign-up-link/", administration.make_sign_up_link, name="make_sign_up_link"),
    path("sign-up-link/cancel/", administration.cancel_sign_up_links, name="cancel_sign_up_links"),
    path("<int:pk>/deactivate/", administration.set_active, {"active": False}, name="deactivate_account"),
    path("<int:pk>/reactivate/", administration.set_active, {"active": True}, name="reactivate_account"),
    path("<int:pk>/password-link/", administration.make_reset_link, name="make_reset_link"),
]

urlpatterns = [
    path("sign-up/", views.SignUpView.as_view(), name="account_signup"),
    path("invited/<slug:token>/", views.sign_up_link, name="sign_up_link"),
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("password/set/", views.no_password, name="account_set_password"),
    path("password/forgotten/", recovery.forgotten_password, name="forgotten_password"),
    path("reset/<slug:uidb64>/<slug:token>/", recovery.ResetPasswordView.as_view(), name="reset_password"),
    path("email/", address.email_address, name="email_address"),
    path("email/confirm/<str:token>/", address.confirm_email, name="confirm_email"),
    path("administration/", include(administering)),
]
