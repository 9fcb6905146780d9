from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def copy_decisions(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    attempts, rulings, schedules = (
        apps.get_model("practice", name).objects.using(database)
        for name in ("Attempt", "Ruling", "Schedule")
    )
    standing = rulings.filter(undone_at=None)
    attempts.filter(pk__in=standing.values("attempt")).update(
        decision=Subquery(standing.filter(attempt=OuterRef("pk")).values("decision"))
    )
    schedules.update(time_zone="")  # so that the server rebuilds them when it starts


class Migration(migrations.Migration):
    dependencies = [("practice", "0014_rulings_come_first")]

    operations = [migrations.RunPython(copy_decisions, migrations.RunPython.noop)]
