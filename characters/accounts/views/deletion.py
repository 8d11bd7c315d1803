"""The page that deletes an account."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.accounts.account_deletion import delete_account, list_departures
from characters.accounts.forms import CurrentPasswordForm
from characters.services.access import get_user


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def delete_account_page(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    form = CurrentPasswordForm(request)
    if form.is_valid():
        delete_account(user)
        auth.logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    context = {
        "form": form,
        "characters": user.characters.exclude(seat__npc=True).count(),
        "departures": list_departures(user),
    }
    return render(request, "account/delete_account.html", context, status=400 if form.is_bound else 200)
