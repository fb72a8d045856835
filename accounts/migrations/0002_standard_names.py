from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [
        migrations.RenameModel("Login", "UserSession"),
        migrations.RenameModel("WrongPassword", "FailedLoginAttempt"),
        migrations.AlterField(
            "UserSession",
            "user",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="sessions"),
        ),
    ]
