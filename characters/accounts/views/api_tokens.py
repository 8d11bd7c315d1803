"""The page on which a user makes and revokes personal tokens."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.accounts.forms import TokenForm
from characters.common.http import get_posted
from characters.models import ApiToken
from characters.services.access import get_user

MOST_TOKENS = 50


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    secret = ""
    form = TokenForm(get_posted(request))
    if form.is_valid():
        if user.tokens.count() >= MOST_TOKENS:
            form.add_error(None, f"You have {MOST_TOKENS} tokens. Revoke one first.")
        elif user.tokens.filter(name=form.cleaned_data["name"]).exists():
            form.add_error("name", "You have a token of that name. If you have lost it, revoke it and make another.")
        else:
            # The secret is shown in this response, as a redirect would have to store it in the session.
            secret = ApiToken.issue(user, form.cleaned_data["name"])
            form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-created_at")}
    return render(request, "account/tokens.html", context, status=400 if form.is_bound else 200)


@require_POST
def revoke_token(request: HttpRequest, token_pk: int) -> HttpResponse:
    get_object_or_404(get_user(request).tokens, pk=token_pk).delete()
    return redirect("tokens")
