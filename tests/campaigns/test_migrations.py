from importlib import import_module

from django.apps import apps

from accounts.models import User
from campaigns.models import Invite
from campaigns.services.invites import create_invite


def test_migration_revokes_invites_only_where_a_game_master_is_deactivated(exalted, legends):
    create_invite(exalted.get_member(exalted.gwen), {})
    retained = create_invite(legends.get_member(legends.gwen), {})
    exalted.campaign.members.filter(user=exalted.ana.user).update(role="game_master")
    User.objects.filter(pk=exalted.ana.user.pk).update(is_active=False)

    import_module("campaigns.migrations.0005_revoke_stale_invites").revoke_invites(apps, None)

    assert list(Invite.objects.all()) == [retained]
