"""Searching and sorting a table's rows by name. It is done in Python, so that both databases give the same answer."""

from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet

from rulesets.core.search import matches_search, name_sort_key

Row = TypeVar("Row", bound=Model)


def search_by_name(rows: QuerySet[Any], field: str, query: str, *, sort: bool) -> list[Any]:
    """Return the primary keys of the rows whose `field` matches the query. With `sort`, they are in its order."""
    names = {pk: name for pk, name in rows.values_list("pk", field) if matches_search(query, name)}
    return sorted(names, key=lambda pk: (not names[pk], name_sort_key(names[pk]))) if sort else list(names)


def load_page(rows: QuerySet[Row], keys: list[Any], per_page: int, number: str | None) -> "Page[Row]":
    """Return one page of the rows that have these primary keys, in their order. No other row is loaded."""
    page = Paginator(keys, per_page).get_page(number)
    found = rows.in_bulk(page.object_list)
    return Page([found[pk] for pk in page.object_list if pk in found], page.number, page.paginator)
