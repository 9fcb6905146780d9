from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_sign_in_failures"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="user",
            name="is_owner",
        ),
        migrations.RemoveField(
            model_name="user",
            name="preferences",
        ),
    ]
