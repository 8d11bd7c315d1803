"""The API object, with one wording for every refusal."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser

from characters.api import campaigns, characters, errors, games, play
from characters.api.auth import PersonalToken
from characters.api.reference import Reference
from characters.common.errors import Refused
from rulesets.core.file import UnreadableError, check_document, parse_json
from rulesets.core.generator import UnknownChoiceError


class GuardedParser(Parser):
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
    docs=Reference(),
)
for module in (games, characters, play, campaigns):
    api.add_router("", module.router)


def _refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, HttpError) and error.__cause__:
        return _refuse(request, error.__cause__)  # type: ignore[arg-type]
    match error:
        case AuthenticationError():
            status, detail = 401, "Send a personal token that has not been revoked, as a Bearer token."
        case HttpError():
            status, detail = error.status_code, str(error)
        case Http404():
            status, detail = 404, "There is no such thing, or it is not yours to see."
        case RequestDataTooBig():
            status, detail = 400, "The body is too large."
        case ValidationError():
            faults = (f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}." for fault in error.errors[:3])
            status, detail = 400, " ".join(faults)
        case _:
            status, detail = getattr(error, "status", 400), str(error)
    return api.create_response(request, {"detail": detail}, status=status)


for refusal in (HttpError, Http404, RequestDataTooBig, ValidationError, Refused, UnreadableError, UnknownChoiceError):
    api.add_exception_handler(refusal, _refuse)  # type: ignore[arg-type]

routes = api.urls
for route in routes[0]:
    if isinstance(route, URLPattern):
        login_not_required(route.callback)

urlpatterns = [path(errors.ROOT, routes)]
