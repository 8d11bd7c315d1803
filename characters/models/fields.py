"""Model fields of our own."""

import json
from typing import Any

from django.db import models


class OrderedJSONField(models.Field):
    """JSON kept as text. PostgreSQL's jsonb sorts an object's keys, and their order is the order of a sheet's lines."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_default(self) -> Any:
        return super().get_default() if self.has_default() else None

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, ensure_ascii=False)
