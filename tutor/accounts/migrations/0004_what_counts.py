from typing import Any

from django.db import migrations, models

CHOICES = [("sound", "Lips and sound"), ("voice", "Lips with voice"), ("lips", "Lips only")]


def keep_choices(apps: Any, schema_editor: Any) -> None:
    """The microphone meant lips with voice."""
    classes, users = (
        apps.get_model("accounts", name).objects.using(schema_editor.connection.alias)
        for name in ("Class", "User")
    )
    users.filter(role="lone_learner").update(counts="lips")
    for rows in (classes, users):
        rows.filter(uses_microphone=True).update(counts="voice")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_drop_unread_fields")]

    operations = [
        migrations.AddField(
            "class", "counts", models.CharField(choices=CHOICES, default="lips", max_length=8)
        ),
        migrations.AddField(
            "user", "counts", models.CharField(blank=True, choices=CHOICES, max_length=8)
        ),
        migrations.RunPython(keep_choices),
        migrations.RemoveField("class", "uses_microphone"),
        migrations.RemoveField("user", "uses_microphone"),
    ]
