"""The floor: a bare view, under the session, CSRF and auth middleware alone, on the product's own database."""

from functools import cache

from django.db import connection, models
from django.http import HttpResponse
from django.template import engines
from django.test import override_settings
from django.urls import path

from config.server.handler import RequestHandler
from tests.bench.in_process import through
from tests.bench.visitor import Visitor

MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
PAGE = engines["django"].from_string(
    "<h1>{{ name }}</h1><table>{% for row in rows %}<tr><th>{{ row.name }}</th><td>{{ row.value }}</td></tr>"
    "{% endfor %}</table>"
)
ROWS = [{"name": f"Row {number}", "value": number} for number in range(30)]


class Counter(models.Model):
    count = models.IntegerField(default=0)

    class Meta:
        app_label = "bench"

    def __str__(self):
        return str(self.count)


def view(request):
    assert request.user.is_authenticated
    assert Counter.objects.filter(pk=1).update(count=models.F("count") + 1)
    return HttpResponse(PAGE.render({"name": request.user.username, "rows": ROWS}))


urlpatterns = [path("", view)]


class Bare(RequestHandler):
    def get_response(self, request):
        request.urlconf = __name__
        return super().get_response(request)


@cache
def floor():
    """A function that makes one request."""
    with connection.schema_editor() as editor:
        editor.create_model(Counter)
    Counter.objects.create(pk=1)
    visitor = Visitor()
    with override_settings(MIDDLEWARE=MIDDLEWARE):
        visitor.send = through(Bare())
    return lambda: visitor.post("/", {})
