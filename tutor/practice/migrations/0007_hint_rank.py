from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("practice", "0006_drop_unread_fields")]

    operations = [
        migrations.RemoveConstraint(model_name="hint", name="hints_are_in_order"),
        migrations.RenameField(model_name="hint", old_name="position", new_name="rank"),
        migrations.AlterModelOptions(name="hint", options={"ordering": ["rank"]}),
        migrations.AddConstraint(
            model_name="hint",
            constraint=models.UniqueConstraint(
                fields=("attempt", "rank"), name="hints_are_in_order"
            ),
        ),
    ]
