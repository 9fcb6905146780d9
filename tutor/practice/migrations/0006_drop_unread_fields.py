from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("practice", "0005_recut_tracks"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="run",
            name="mastery_rule",
        ),
    ]
