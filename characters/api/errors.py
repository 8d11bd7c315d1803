"""Every refusal under the API's address is JSON, also one that Django makes before or after a route."""

from django.http import HttpRequest, HttpResponse, JsonResponse

from characters.common.http import LARGEST_REQUEST, Handler

ROOT = "api/v1/"
DETAILS = {
    404: f"The API has no such path. Its paths end without a slash, and /{ROOT}docs lists them.",
    405: "This path does not take that method. The Allow header lists those that it does.",
    413: f"The body is larger than {LARGEST_REQUEST // 1_000_000} MB.",
    500: "The server failed, and has logged why.",
}


def answer_in_json(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith(f"/{ROOT}"):
            return get_response(request)
        response = get_response(request)
        status = response.status_code
        if status >= 400 and "json" not in response["Content-Type"]:
            allow = {"Allow": response["Allow"]} if "Allow" in response else {}
            detail = DETAILS.get(status, f"{response.reason_phrase}.")
            response = JsonResponse({"detail": detail}, status=status, headers=allow)
        if status == 401:
            response["WWW-Authenticate"] = "Bearer"
        if status == 429:
            response["Retry-After"] = 60
        return response

    return middleware
