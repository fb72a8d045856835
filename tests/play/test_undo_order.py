"""Undoing a removal puts the item back at its index."""

from itertools import permutations

import pytest

from characters.models import Character
from tests.support.character_api import upload_file
from tests.support.factories import CampaignFixture

pytestmark = pytest.mark.django_db


class Collection:
    """A character whose map `name` was created with the keys `zinc` and `iron`, and later gained `gold`."""

    def __init__(self, system, name):
        self.game = CampaignFixture(system)
        self.name = name
        self.character = self.game.create_character("Ana", **{name: {key: {"name": key} for key in ("zinc", "iron")}})
        self.edit(gold={"name": "gold"})

    def edit(self, **patch):
        version = self.game.get_character(self.character).version
        return self.game.run_action("edit-character", self.character, version=version, sheet={self.name: patch}).number

    def get_keys(self, character_id=None):
        return list(getattr(self.game.get_sheet(character_id or self.character), self.name))


@pytest.fixture(params=[("exalted", "charms"), ("rising_legends", "items")])
def collection(request):
    return Collection(*request.param)


@pytest.mark.parametrize("undo_order", list(permutations(["zinc", "iron"])))
def test_undoing_removals_in_any_order_restores_indexes(collection, undo_order):
    numbers = {key: collection.edit(**{key: None}) for key in ("zinc", "iron")}
    collection.edit(copper={"name": "copper"})
    for key in undo_order:
        collection.game.run_action("undo", entry=numbers[key])
    assert collection.get_keys() == ["zinc", "iron", "gold", "copper"]


def test_item_that_was_added_again_keeps_its_later_index_until_that_is_undone(collection):
    first_removal = collection.edit(zinc=None)
    collection.edit(zinc={"name": "new zinc"})
    collection.game.run_action("undo", entry=collection.edit(iron=None))
    assert collection.get_keys() == ["iron", "gold", "zinc"]
    collection.game.run_action("undo", entry=first_removal, with_later=True)
    assert collection.get_keys() == ["zinc", "iron", "gold"]


def test_order_survives_export_and_removal_can_be_undone_after_import(collection):
    gwen = collection.game.gwen
    collection.game.run_action("undo", entry=collection.edit(zinc=None))
    removal = collection.edit(iron=None)
    archive = b"".join(gwen.api_client.get(f"/api/v1/campaigns/{collection.game.id}/export/").streaming_content)
    copy_id = upload_file(gwen, "campaigns/import/", archive).json()["id"]
    character_id = Character.objects.get(campaign=copy_id).pk
    assert collection.get_keys(character_id) == ["zinc", "gold"]
    gwen.api_client.post(f"/api/v1/campaigns/{copy_id}/actions/undo/", {"entry": removal})
    assert collection.get_keys(character_id) == ["zinc", "iron", "gold"]
