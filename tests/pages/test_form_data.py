import pytest
from django.http import QueryDict

from core.exceptions import InvalidInputError
from pages.form_data import parse_form_data


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("sheet.virtues.valor=4&name=Sky", {"sheet": {"virtues": {"valor": "4"}}, "name": "Sky"}),
        ("targets[]=a&targets[]=&targets[]=b", {"targets": ["a", "b"]}),
        ("decisions[0].points=1&decisions[7].points=2", {"decisions": [{"points": "1"}, {"points": "2"}]}),
        ("damage=false&damage=true&note=&csrfmiddlewaretoken=x", {"damage": "true"}),
    ],
)
def test_form_data_is_parsed_into_nested_json(query, expected):
    assert parse_form_data(QueryDict(query)) == expected


def test_keep_blanks_parses_blank_value_as_none():
    assert parse_form_data(QueryDict("sheet.caste="), keep_blanks=True) == {"sheet": {"caste": None}}


@pytest.mark.parametrize("query", ["a=1&a.b=2", "a" + ".a" * 1000 + "=1"])
def test_conflicting_or_deeply_nested_field_names_are_rejected(query):
    with pytest.raises(InvalidInputError):
        parse_form_data(QueryDict(query))
