import pytest

from tests.support.wiki import WikiClient


@pytest.fixture
def gwen(exalted):
    return WikiClient(exalted, exalted.gwen)


@pytest.fixture
def ana(exalted):
    return WikiClient(exalted, exalted.ana)


@pytest.fixture
def ben(exalted):
    return WikiClient(exalted, exalted.ben)
