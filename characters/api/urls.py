"""The API object and its routes."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.urls import URLPattern, path
from ninja import NinjaAPI
from ninja.parser import Parser

from characters.api import campaigns, characters, errors, games, play
from characters.api.auth import PersonalToken
from characters.common.http import API_ROOT
from rulesets.core.file import UnreadableError, check_document, parse_json


class GuardedParser(Parser):
    """Holds a JSON body to the limits of a character file."""

    def parse_body(self, request: HttpRequest) -> Any:
        body = parse_json(request.body)
        if not isinstance(body, dict):
            raise UnreadableError("The body is one JSON object, in { }.")
        check_document(body)
        return body


api = NinjaAPI(
    title="Musterbook API",
    version="1",
    description="Send a personal token as `Authorization: Bearer <token>`. It has the rights of its user.",
    urls_namespace="api",
    auth=PersonalToken(),
    parser=GuardedParser(),
)
for module in (games, characters, play, campaigns):
    api.add_router("", module.router)
for refusal in errors.REFUSALS:
    api.add_exception_handler(refusal, errors.answer_refusal)

routes = api.urls
for route in routes[0]:
    if isinstance(route, URLPattern):
        login_not_required(route.callback)

urlpatterns = [path(API_ROOT, routes)]
