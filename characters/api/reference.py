"""The API's reference page, drawn from its OpenAPI document. Swagger UI would need a looser security policy."""

import json
import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        sections: dict[str, list[dict[str, Any]]] = {}
        for path, operations in schema["paths"].items():
            for method, operation in operations.items():
                sections.setdefault(operation["tags"][0], []).append(
                    {
                        **operation,
                        "description": _prose(operation.get("description", "")),
                        "route": f"{method.upper()} {path}",
                        "parameters": [
                            _row(each["name"], each["schema"], each["required"]) for each in operation["parameters"]
                        ],
                        "body": _content(operation.get("requestBody", {})),
                        "answers": [
                            (status, _content(answer))
                            for status, answer in sorted(operation["responses"].items(), key=str)
                        ],
                    }
                )
        shapes = {
            name: [
                _row(key, each, key in shape.get("required", ())) for key, each in shape.get("properties", {}).items()
            ]
            for name, shape in sorted(schema["components"]["schemas"].items())
        }
        info = {**schema["info"], "description": _prose(schema["info"]["description"])}
        return render(request, "api/reference.html", {"info": info, "sections": sections, "shapes": shapes})


def _prose(description: str) -> SafeString:
    """OpenAPI's descriptions are Markdown, of which ours use only code spans."""
    return mark_safe(re.sub(r"`([^`]+)`", r'<code class="text-reset">\1</code>', escape(description)))


def _row(name: str, schema: dict[str, Any], required: bool) -> dict[str, Any]:
    return {"name": name, "type": _type(schema), "required": required, "help": schema.get("description", "")}


def _content(part: dict[str, Any]) -> str:
    return ", ".join(
        _type(each["schema"]) if "json" in kind else kind for kind, each in part.get("content", {}).items()
    )


def _type(schema: dict[str, Any] | bool) -> str:
    match schema:
        case {"$ref": reference}:
            return str(reference).rpartition("/")[2]
        case {"anyOf": options}:
            return " | ".join(map(_type, options))
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"type": "array", "items": items}:
            return f"list of {_type(items)}"
        case {"type": "object", "additionalProperties": dict() as values}:
            return f"object of {_type(values)}"
        case {"type": name}:
            return str(name)
    return "any"
