"""Answers every refusal under the API's address in JSON, also one that Django makes before or after a route."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError

from characters.common.errors import Refused
from characters.common.http import API_ROOT, LARGEST_REQUEST, Handler
from rulesets.core.file import UnreadableError
from rulesets.core.generator import UnknownChoiceError
from rulesets.core.validation import describe_errors

REFUSALS = (HttpError, Http404, RequestDataTooBig, ValidationError, Refused, UnreadableError, UnknownChoiceError)
DETAILS = {
    404: f"The API has no such path. Its paths end without a slash, and /{API_ROOT}docs lists them.",
    405: "This path does not take that method. The Allow header lists those that it does.",
    413: f"The body is larger than {LARGEST_REQUEST // 1_000_000} MB.",
    500: "The server failed, and has logged why.",
}


def answer_refusal(request: HttpRequest, error: Any) -> HttpResponse:
    """Answer one of `REFUSALS`, which a route or ninja raised."""
    match error:
        case AuthenticationError():
            detail = "Send a personal token that has not been revoked, as a Bearer token."
            return _error_response(detail, 401, {"WWW-Authenticate": "Bearer"})
        case HttpError() if error.__cause__:
            return answer_refusal(request, error.__cause__)  # ninja wraps whatever the parser raises.
        case Http404():
            return _error_response("There is no such thing, or it is not yours to see.", 404)
        case RequestDataTooBig():
            return _error_response("The body is too large.")
        case ValidationError():
            return _error_response(describe_errors(each | {"loc": _locate(*each["loc"])} for each in error.errors))
        case Refused():
            return _error_response(str(error), error.status, error.headers)
    return _error_response(str(error))


def answer_in_json(get_response: Handler) -> Handler:
    """Turn Django's own error pages, and the plain text of a storage fault, into JSON."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if not request.path.startswith(f"/{API_ROOT}") or status < 400 or "json" in response["Content-Type"]:
            return response
        detail = response.text if "text/plain" in response["Content-Type"] else f"{response.reason_phrase}."
        headers = {name: response[name] for name in ("Allow", "Retry-After") if name in response}
        return _error_response(DETAILS.get(status, detail), status, headers)

    return middleware


def _locate(source: str, *path: str) -> tuple[str, ...]:
    """Return the path to a faulty value as its sender knows it, without the name of the route's argument."""
    return path[1:] or ("The body",) if source == "body" else path[-1:]


def _error_response(detail: str, status: int = 400, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)
