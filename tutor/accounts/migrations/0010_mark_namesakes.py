from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Q

from tutor.accounts import alphabet


def mark_namesakes(apps: Any, schema_editor: Any) -> None:
    """Number the learners who share a name and an instructor, oldest first."""
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    taught = users.filter(Q(classes__isnull=False) | Q(reviewers__isnull=False))
    groups, numbers = defaultdict(set), defaultdict(dict)  # type: ignore[var-annotated]
    rows = list(
        taught.order_by("created_at").values_list("pk", "name", "classes__instructors", "reviewers")
    )
    for pk, name, *teachers in rows:
        for teacher in filter(None, teachers):
            groups[alphabet.plain(name), teacher].add(pk)
    alike = {pk for group in groups.values() if len(group) > 1 for pk in group}
    for pk, name, *_ in rows:
        if pk in alike:
            given = numbers[alphabet.plain(name)]
            users.filter(pk=pk).update(mark=str(given.setdefault(pk, len(given) + 1)))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_namesakes")]

    operations = [migrations.RunPython(mark_namesakes, migrations.RunPython.noop)]
