"""Creates groups of NPCs."""


def create_group(game, name, size, *, hidden=False, **sheet):
    """Create a group of `size` NPCs in the `CampaignFixture` `game`, and return their ids."""
    entry = game.run_action(
        "create-character", name=name, npc=True, hidden=hidden, copies=size, as_group=True, sheet=sheet
    )
    return list(game.campaign.characters.filter(version=entry.number).order_by("number").values_list("pk", flat=True))
