"""Bootstrap is cut to the parts in use, so a class from another part would do nothing. See static/vendor/README.md."""

import re
from pathlib import Path

import pytest
from crispy_forms.templatetags.crispy_forms_filters import as_crispy_form
from django import forms

ROOT = Path(__file__).parents[1]
BOOTSTRAP = ROOT / "static/vendor/bootstrap/bootstrap.min.css"
UNSTYLED = {"approval", "concept", "confirmation", "impacts", "less", "skip", "step", "story"}
"""Our classes that only name an element. Bootstrap has none of them."""
UNSTYLED_BY_CRISPY = {"alert-block", "requiredField"}
"""Crispy's classes that Bootstrap lacks too, beside the name of each widget."""
CHOICES = [("a", "A")]


class EveryField(forms.Form):
    text = forms.CharField(help_text="Help")
    long_text = forms.CharField(widget=forms.Textarea)
    password = forms.CharField(widget=forms.PasswordInput)
    email = forms.EmailField()
    number = forms.IntegerField()
    box = forms.BooleanField()
    select = forms.ChoiceField(choices=CHOICES)
    radios = forms.ChoiceField(choices=CHOICES, widget=forms.RadioSelect)
    boxes = forms.MultipleChoiceField(choices=CHOICES, widget=forms.CheckboxSelectMultiple)
    file = forms.FileField()

    def clean(self):
        raise forms.ValidationError("An error of the whole form")


def read(*patterns):
    """Return the text of some files, but not of those for paper, which has its own stylesheets."""
    paths = (path.relative_to(ROOT) for pattern in patterns for path in ROOT.glob(pattern))
    return "\n".join((ROOT / path).read_text("utf-8") for path in paths if "paper" not in path.with_suffix("").parts)


def list_styled():
    ours = read("static/css/*.css", "rulesets/*/static/theme.css")
    # What is left of Bootstrap mentions parts that are cut, as the ancestors in its selectors.
    subjects = " ".join(re.findall(r"[^\s>+~,{}]+(?=[,{])", BOOTSTRAP.read_text("utf-8")))
    return set(re.findall(r"\.([a-zA-Z][\w-]*)", ours + subjects))


def list_classes(source):
    """Return the classes in markup or code, with those that a condition adds, but not those that are put together."""
    source = re.sub(r"\{%.*?%\}", " ", source, flags=re.DOTALL)
    source = re.sub(r"\{\{ *(['\"])( ?[\w -]+)\1 if .*?\}\}", r" \2 ", source)
    source = re.sub(r"\{\{.*?\}\}", "*", source, flags=re.DOTALL)
    attributes = re.findall(r'(?:class=|className: )"([^"]*)"', source)
    return {word for each in attributes for word in each.split() if re.fullmatch(r"[a-zA-Z][\w-]*", word)}


def test_a_class_of_a_part_that_was_cut_is_noticed():
    markup = """<p class="btn d{{ sides }} input-group{% if a %} row{% endif %}{{ ' badge' if b }}">"""
    assert list_classes(markup) - list_styled() == {"input-group", "row", "badge"}


def test_every_class_in_the_source_has_a_style():
    source = read("templates/**/*.html", "templates/**/*.jinja", "characters/**/*.py", "static/js/*.js")
    assert list_classes(source) - list_styled() == UNSTYLED


@pytest.mark.parametrize("data", [None, {}], ids=["blank", "with errors"])
def test_every_class_that_crispy_writes_has_a_style(data):
    form = EveryField(data)
    widgets = {type(field.widget).__name__.lower() for field in form.fields.values()}
    assert list_classes(as_crispy_form(form)) - list_styled() - widgets <= UNSTYLED_BY_CRISPY
