"""The spending page and the plan. As in the wizard, a script's POST is answered by a fragment."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from characters.services.access import Access, get_access
from characters.services.idempotency import form_key
from characters.services.steps import REVIEW, build_step_url
from characters.ui.decorators import form_page, read_only
from characters.wizard.advancing.buttons import DONE, GM_BUTTONS, PLAN_BUTTONS, PLAYER_BUTTONS
from characters.wizard.advancing.edits import AdvanceEdit, PlanEdit, SpendingEdit
from characters.wizard.advancing.pages import PlanPage, SpendingPage
from characters.wizard.buttons import Buttons
from characters.wizard.edit import OUT_OF_DATE
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.responses import answer_edit, leave, render_page
from characters.wizard.submission import submit
from rulesets.core import career, limits
from rulesets.core.evaluation import evaluate
from rulesets.core.planning.projection import project


def _submit(request: HttpRequest, edit: AdvanceEdit, buttons: Buttons) -> None:
    submit(edit, form_key(request), buttons=buttons)
    prefix = f"seen:advances.{edit.index}."
    if any(name.startswith("seen:advances.") and not name.startswith(prefix) for name in request.POST):
        # An award that arrived since has moved the plan's parts along.
        edit.outcome.refusal = edit.outcome.refusal or ("" if edit.has_written else OUT_OF_DATE)


def _save_spending(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    with transaction.atomic():
        access = get_access(request, pk, "owner_or_gm", lock=True)
        edit = SpendingEdit(access, number - 1, request.POST)
        if edit.shown_step:
            _submit(request, edit, PLAYER_BUTTONS if access.can_edit else GM_BUTTONS)
    if edit.outcome.go and not edit.refused:
        if edit.outcome.news:
            messages.success(request, edit.outcome.news)
        return leave(request, _find_next_url(edit))
    if page := _build_spending_page(edit, request.POST):
        return answer_edit(request, edit, page)
    messages.warning(request, "That advance has been undone, so there is nothing to choose in it.")
    return leave(request, reverse("career", args=[pk]))


@form_page(_save_spending)
def spend(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    edit = SpendingEdit(get_access(request, pk, "owner_or_gm"), number - 1, QueryDict())
    if edit.can_edit:
        edit.editor = EntryEditor.open(request.GET.get("editor", ""), edit.evaluation)
    page = _build_spending_page(edit, request.GET)
    return render_page(request, page) if page else redirect("career", pk)


def _build_spending_page(edit: SpendingEdit, data: QueryDict) -> SpendingPage | None:
    step = edit.shown_step
    if step is None:
        return None
    return SpendingPage(edit.character, step, data, edit.posted, edit.editor, edit.outcome, edit.refused, edit=edit)


def _find_next_url(edit: SpendingEdit) -> str:
    """Return where a button leads. "Done" goes to the next open choice, and then back to where the player came from."""
    character = edit.character
    if edit.outcome.go != DONE:
        return build_step_url(character, edit.outcome.go)
    evaluation = character.evaluation
    later = (each.step for each in evaluation.open_choices if (evaluation.steps[each.step].advance or 0) > edit.index)
    if step := next(later, None):
        return build_step_url(character, step)
    is_draft = character.finished_at is None and edit.can_edit
    return build_step_url(character, REVIEW) if is_draft else character.get_absolute_url()


@read_only
def plan(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Lead to the plan's last part, or to where it would begin."""
    character = get_access(request, pk, "edit").character
    document = character.document
    if not character.game.levelled:
        return redirect("plan_part", pk, len(document.plan) or 1) if character.game.advance else redirect("career", pk)
    number = max(len(document.plan), len(document.advances) + 1)
    has_plan = len(document.plan) > len(document.advances)
    if has_plan or (
        number <= limits.PLANNED_LEVELS and not career.find_step_over_cap(evaluate(project(document, number)))
    ):
        return redirect("plan_part", pk, number)
    messages.info(request, f"{character} is at the highest level, so there is nothing to plan.")
    return redirect("career", pk)


def _open_part(access: Access, number: int, data: QueryDict) -> PlanEdit | None:
    """Return the edit of one part, or None if the plan neither has it nor could have it next."""
    document = access.character.document
    game = access.character.game
    if game.levelled:
        numbers = range(len(document.advances) + 1, limits.PLANNED_LEVELS + 1)
    else:
        numbers = range(1, min(len(document.plan) + 1, limits.PLANNED_PARTS) + 1)
    return PlanEdit(access, number - 1, data) if game.advance and number in numbers else None


def _save_part(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    with transaction.atomic():
        edit = _open_part(get_access(request, pk, "edit", lock=True), number, request.POST)
        if edit:
            _submit(request, edit, PLAN_BUTTONS)
    if edit is None:
        messages.warning(request, "That part of the plan has been taken or removed, so nothing was changed.")
        return leave(request, reverse("plan", args=[pk]))
    if edit.outcome.go and not edit.refused:
        is_done = edit.outcome.go == DONE
        url = edit.character.get_absolute_url() if is_done else reverse("plan_part", args=[pk, edit.outcome.go])
        return leave(request, url)
    is_gone = not edit.character.game.levelled and edit.place > len(edit.character.document.plan)
    page = None if is_gone else _build_plan_page(edit, request.POST)
    return answer_edit(request, edit, page) if page else leave(request, reverse("plan", args=[pk]))


@form_page(_save_part)
def plan_part(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    edit = _open_part(get_access(request, pk, "edit"), number, QueryDict())
    page = edit and _build_plan_page(edit, request.GET)
    return render_page(request, page) if page else redirect("plan", pk)


def _build_plan_page(edit: PlanEdit, data: QueryDict) -> PlanPage | None:
    step = edit.shown_step
    if step is None:
        return None
    return PlanPage(edit.character, step, data, edit.posted, None, edit.outcome, edit.refused, edit=edit)
