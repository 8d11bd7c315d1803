"""Schemathesis throws what the OpenAPI document allows, and what it does not, at every operation."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from characters.api.urls import api
from tests.characters.api.support import ApiClient
from tests.characters.campaign_support import rolled_back

load_all_checks()
PROMISES = CHECKS.get_by_names(
    ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
)


@pytest.fixture
def described(settings):
    settings.RATES_APPLY = False
    schema = schemathesis.openapi.from_dict(api.get_openapi_schema())
    schema.app = get_wsgi_application()
    # As Django's own test client does, or the end of a request would close the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schema
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


OPERATIONS = [(path, method) for path, methods in api.get_openapi_schema()["paths"].items() for method in methods]
QUICK = settings(
    max_examples=10,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "method"), OPERATIONS)
def test_every_answer_is_one_that_the_document_promises(described, make_campaign, path, method):
    table = make_campaign("ad-astra")
    character = table.seat(table.gm)
    headers = {"Authorization": f"Bearer {ApiClient(table.gm.user).secret}", "Accept-Encoding": "identity"}
    # Random ids would get no further than a 404.
    real = {"pk": str((table.campaign if "/campaigns/" in path else character).pk), "game": "ad-astra", "name": "stats"}
    operation, statuses = described[path][method], set()

    for mode in GenerationMode:

        @QUICK
        @given(operation.as_strategy(generation_mode=mode))
        def call(case):
            case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
            if isinstance(case.query, dict) and "revision" in case.query:
                case.query["revision"] = character.revision
            with rolled_back():
                statuses.add(case.call_and_validate(headers=headers, checks=PROMISES).status_code)

        call()
    assert statuses - {401, 404}
