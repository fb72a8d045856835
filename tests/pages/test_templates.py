import pytest
from django.template import engines


def test_undefined_template_variable_fails_unless_it_has_a_default():
    compile_template = engines["django"].from_string

    assert compile_template("{{ misspelled|default:'none' }}").render() == "none"
    with pytest.raises(AssertionError, match="undefined variable"):
        compile_template("{{ misspelled }}").render()
