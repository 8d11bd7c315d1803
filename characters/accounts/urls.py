from allauth.account import views as allauth
from django.urls import include, path

from characters.accounts.views import administration, api_tokens, deletion, email, password_reset, sign_up

administration_patterns = [
    path("", administration.accounts, name="administration"),
    path("sign-up-link/", administration.make_sign_up_link, name="make_sign_up_link"),
    path("sign-up-link/cancel/", administration.cancel_sign_up_links, name="cancel_sign_up_links"),
    path("<int:pk>/deactivate/", administration.set_active, {"active": False}, name="deactivate_account"),
    path("<int:pk>/reactivate/", administration.set_active, {"active": True}, name="reactivate_account"),
    path("<int:pk>/password-link/", administration.make_reset_link, name="make_reset_link"),
]

account_patterns = [
    path("sign-up/", sign_up.SignUpView.as_view(), name="account_signup"),
    path("invited/<slug:token>/", sign_up.sign_up_link, name="sign_up_link"),
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("password/set/", sign_up.refuse_set_password, name="account_set_password"),
    path("password/forgotten/", password_reset.forgotten_password, name="account_reset_password"),
    path("reset/<uidb36>/<key>/", password_reset.ResetPasswordView.as_view(), name="account_reset_password_from_key"),
    path("email/", email.email_address, name="email_address"),
    path("email/confirm/<key>/", email.ConfirmEmailView.as_view(), name="account_confirm_email"),
    path("tokens/", api_tokens.tokens, name="tokens"),
    path("tokens/<int:token_pk>/revoke/", api_tokens.revoke_token, name="revoke_token"),
    path("administration/", include(administration_patterns)),
]

urlpatterns = [
    path("accounts/", include(account_patterns)),
    path("data/delete-account/", deletion.delete_account_page, name="delete_account"),
]
