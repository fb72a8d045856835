import pytest

from rules.exalted.game import Exalted
from tests.rules.exalted.helpers import AZURE_SKY
from tests.rules.in_memory import InMemoryCampaign


@pytest.fixture
def campaign():
    return InMemoryCampaign(Exalted())


@pytest.fixture
def solar_factory(campaign):
    """A factory that creates Azure Sky, with `overrides` applied to the sheet, and returns the id."""
    return lambda name="Azure Sky", **overrides: campaign.create_character(name, **AZURE_SKY | overrides)


@pytest.fixture
def azure(solar_factory):
    return solar_factory()
