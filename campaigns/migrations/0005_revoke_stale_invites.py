from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def revoke_invites(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Revoke the invites whose codes a game master who is already deactivated could still know."""
    members = apps.get_model("campaigns", "Member").objects
    deactivated = members.filter(role="game_master", removed=False, user__is_active=False)
    apps.get_model("campaigns", "Invite").objects.filter(campaign__in=deactivated.values("campaign")).delete()


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_game_nights")]
    operations = [migrations.RunPython(revoke_invites, migrations.RunPython.noop)]
