"""The `{% csrf_token %}` tag. The TEMPLATES setting puts it in the place of Django's, so that no form can miss it."""

from django import template
from django.utils.safestring import SafeString

from characters.ui.markup import form_tokens

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.RequestContext) -> SafeString:
    return form_tokens(context.request)
