from django import template

from journal.wiki.selectors import get_shown_page

register = template.Library()
register.filter("shown_page", get_shown_page)
