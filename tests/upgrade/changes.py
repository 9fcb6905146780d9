"""How today's database may differ from the first release's. All else must be exactly as it was.

A migration that drops, renames or rewrites what was stored says so here. New tables, columns and
rows need no entry.
"""

# Django's own records, which are no one's data.
NOT_COMPARED = {"auth_permission", "django_content_type", "django_migrations", "sqlite_sequence"}

# Table: its new name.
RENAMED_TABLES = {}

# Table: {column: its new name}.
RENAMED_COLUMNS = {"practice_hint": {"position": "rank"}}

# Columns that nothing read.
DROPPED = {
    "accounts_user": {"is_owner", "preferences"},
    "practice_run": {"mastery_rule"},
}

# Worked out again when the server starts: from the tracks by a newer model, and from the log.
RECOMPUTED = {
    "curriculum_lesson": {"unchecked_since"},
    "curriculum_reference": {"model_version", "opening", "duration"},
    "curriculum_take": {"warnings"},
    "curriculum_word": {"visibility"},
    "practice_attempttrack": {"recut_by"},
    "practice_schedule": {"card", "due_at", "time_zone"},
}


def migrated(table, row):
    """What the migrations should make of a row of the first release."""
    if "uses_microphone" in row:  # the tick became a choice of what counts
        row = dict(row)
        is_own_choice = table == "accounts_class" or row["role"] == "lone_learner"
        row["counts"] = "voice" if row.pop("uses_microphone") else "lips" if is_own_choice else ""
    renamed, dropped = RENAMED_COLUMNS.get(table, {}), DROPPED.get(table, ())
    return {renamed.get(name, name): value for name, value in row.items() if name not in dropped}
