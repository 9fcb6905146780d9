"""Do the instructor's pages stay as quick with 1,000,000 attempts as with 1,000?

Three databases hold the same class of 30 learners and 20 words:

- small: 1,000 attempts in the last 30 days.
- school: the class has 10,000 over a year, and 99 other classes have as many each.
- one class: all 1,000,000 are this class's own, over five years.

Pages are timed in turn on each, so that other load on the machine falls on all alike.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

LEARNERS, WORDS, CLASSES = 30, 20, 100
SMALL = 1000
MOST_RATIO = 3
YEAR = "class, a whole year"  # shown, but no part of the target: it counts twelve times as much

# Of 100 attempts, 60 match, 25 do not, 12 are unsure and 3 unusable. Most misses get a hint.
# Each usable one has four sounds, of which one is wrong in a miss.
ATTEMPTS = """
WITH RECURSIVE drawn(i, learner, word, outcome) AS (
  SELECT 0, 0, 0, 0 UNION ALL
  SELECT i + 1, abs(random()) % :learners, abs(random()) % :words, abs(random()) % 100
  FROM drawn WHERE i + 1 < :count)
INSERT INTO practice_attempt ({columns}) SELECT {values}
FROM drawn JOIN temp.learners l ON l.n = learner JOIN temp.words w ON w.n = word
"""
VERDICT = (
    "CASE WHEN outcome < 60 THEN 'match' WHEN outcome < 85 THEN 'no_match' "
    "WHEN outcome < 97 THEN 'unsure'"
)
SOUNDS = """
WITH places(i, place) AS (VALUES (0, 'start'), (1, 'middle'), (2, 'middle'), (3, 'end'))
INSERT INTO practice_attemptsound
  (attempt_id, [index], symbol, place, outcome, score, heard_as, time)
SELECT a.id, i, substr('BDFGKLMNPRSTVWYZ', (w.n * 3 + i * 5) % 16 + 1, 1), place,
  iif(i = a.rowid % 4, sound, 'match'), 0.5,
  iif(i = a.rowid % 4 AND sound = 'no_match', '', NULL), 0
FROM practice_attempt a CROSS JOIN temp.words w ON w.id = word_id CROSS JOIN places
WHERE problem = ''
"""
DRAWN = {
    "id": "lower(hex(randomblob(16)))",
    "key": "lower(hex(randomblob(16)))",
    "learner_id": "l.id",
    "word_id": "w.id",
    "created_at": "datetime('now', '-' || (:seconds * (:count - i) / :count) || ' seconds')",
    "outcome": f"{VERDICT} ELSE 'unusable' END",
    "result": f"{VERDICT} ELSE 'unusable' END",
    "sound": f"{VERDICT} ELSE 'not_checked' END",
    "counts": "'sound'",
    "voice": "'heard'",
    "probability": "CASE WHEN outcome < 97 THEN 0.5 END",
    "problem": "CASE WHEN outcome < 97 THEN '' ELSE 'no_face' END",
}


def use(database: Path) -> None:
    from django.db import connection

    connection.close()
    connection.settings_dict["NAME"] = str(database)


def build(attempts: int, classes: int, days: int) -> tuple[Any, dict[str, str]]:
    """Fill the current database. Gives the instructor's signed-in client and the pages."""
    from django.core.management import call_command
    from django.db import transaction
    from django.test import Client
    from django.urls import reverse

    from tutor.accounts import enrolment
    from tutor.accounts.models import Class, Role, User
    from tutor.curriculum import authoring
    from tutor.practice.models import Attempt
    from tutor.practice.review import rulings
    from tutor.reports.periods import Period

    call_command("migrate", verbosity=0)
    with transaction.atomic():
        everyone = []
        for number in range(classes):
            instructor = User.objects.create(name="T", username=f"t{number}", role=Role.INSTRUCTOR)
            school_class = enrolment.create_class(Class(name=str(number)), instructor=instructor)
            learners = enrolment.add_names(
                school_class, [f"L{number}-{n}" for n in range(LEARNERS)]
            )
            everyone += learners
        lesson = authoring.create_lesson("Words", owner=instructor, classes=[school_class])
        words = authoring.add_words(lesson, [f"word{n}" for n in range(WORDS)])
        _log(attempts, everyone, words, days)
        _rule(instructor)
    attempt = (
        Attempt.objects.usable().filter(learner=learners[0], rulings=None).latest("created_at")
    )
    rulings.rule(attempt, "right", instructor=instructor)  # so that no page is an empty one
    client = Client(HTTP_HOST="localhost")
    client.force_login(instructor)
    return client, {
        "class dashboard": reverse("reports:class", args=[school_class.pk]),
        YEAR: reverse("reports:class", args=[school_class.pk]) + "?" + Period.latest(365).query,
        "learner dashboard": reverse("reports:learner", args=[learners[0].pk]),
        "printable report": reverse("reports:printable", args=[learners[0].pk]),
        "a word's attempts": reverse("reports:attempts", args=[learners[0].pk, attempt.word_id]),
        "review queue": reverse("practice:queue"),
        "one review": reverse("practice:review", args=[attempt.pk]),
        "approved takes": reverse("practice:approved", args=[learners[0].pk]),
        "class list": reverse("accounts:class", args=[school_class.pk]),
        "lesson": reverse("curriculum:lesson", args=[lesson.pk]),
    }


def _log(count: int, learners: list[Any], words: list[Any], days: int) -> None:
    """In SQL, since the ORM would take minutes over a million rows."""
    from django.db import connection

    from tutor.practice.models import Attempt, Hint

    def defaults(model: Any) -> dict[str, str]:
        quote = connection.SchemaEditorClass(connection).quote_value
        return {f.column: quote(f.get_default()) for f in model._meta.concrete_fields}

    sqlite = connection.connection
    sqlite.execute("PRAGMA cache_size = -600000")
    for table, rows in (("learners", learners), ("words", words)):
        sqlite.execute(f"CREATE TEMP TABLE {table} (n INTEGER PRIMARY KEY, id)")
        sqlite.executemany(
            f"INSERT INTO temp.{table} VALUES (?, ?)", enumerate(r.pk.hex for r in rows)
        )
    fields = {f.column: f for f in Attempt._meta.concrete_fields}
    plain = {c: f for c, f in fields.items() if c not in DRAWN}
    values = DRAWN | {column: f":{column}" for column in plain}
    sql = ATTEMPTS.format(columns=", ".join(values), values=", ".join(values.values()))
    sizes = {
        "count": count,
        "learners": len(learners),
        "words": len(words),
        "seconds": days * 86400,
    }
    sqlite.execute(sql, sizes | {column: field.get_default() for column, field in plain.items()})
    sqlite.execute(SOUNDS)
    hint = defaults(Hint) | {"attempt_id": "id", "kind": "'kind' || (rowid % 8)"}
    sqlite.execute(
        f"INSERT INTO practice_hint ({', '.join(f'[{c}]' for c in hint)}) "
        f"SELECT {', '.join(hint.values())} "
        "FROM practice_attempt WHERE outcome = 'no_match' AND rowid % 5 > 0"
    )


def _rule(instructor: Any) -> None:
    """One attempt in a hundred has a ruling, and half of those are approved."""
    from tutor.practice.models import ApprovedTake, Attempt, Ruling

    ruled = Attempt.objects.raw(
        "SELECT id, learner_id, created_at FROM practice_attempt "
        "WHERE rowid %% 100 = 0 AND problem = ''"
    )
    made = Ruling.objects.bulk_create(
        Ruling(
            attempt=attempt,
            learner_id=attempt.learner_id,
            instructor=instructor,
            decision=("right", "not_yet")[index % 2],
            created_at=attempt.created_at + timedelta(minutes=1),
        )
        for index, attempt in enumerate(ruled)
    )
    for first, decision in enumerate(("right", "not_yet")):
        theirs = [ruling.attempt_id for ruling in made[first::2]]
        Attempt.objects.filter(pk__in=theirs).update(decision=decision)
    ApprovedTake.objects.bulk_create(
        ApprovedTake(ruling=r, created_at=r.created_at) for r in made[::2]
    )


def visit(client: Any, address: str) -> tuple[float, int]:
    """The processor time for a page in milliseconds, and its number of queries."""
    from django.db import connection

    queries = []

    def count(execute: Any, *arguments: Any) -> Any:
        queries.append(arguments[0])
        return execute(*arguments)

    with connection.execute_wrapper(count):
        start = time.process_time()
        response = client.get(address, secure=True)
        took = time.process_time() - start
    assert response.status_code == 200, (address, response.status_code)
    return 1000 * took, len(queries)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    shapes = {
        "small": (SMALL, 1, 29),
        "school": (options.attempts, CLASSES, 365),
        "one class": (options.attempts, 1, 5 * 365),
    }
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LIPTUTOR_DATA=folder, DJANGO_SETTINGS_MODULE="tutor.settings")
        import django

        django.setup()
        built = {}
        for name, shape in shapes.items():
            use(Path(folder, name))
            built[name] = build(*shape)
        met = True
        print(f"{'':20}" + "".join(f"{name:>28}" for name in shapes))
        for page in built["small"][1]:
            runs: dict[str, list[tuple[float, int]]] = {name: [] for name in shapes}
            for _ in range(options.rounds):
                for name, (client, pages) in built.items():
                    use(Path(folder, name))  # a new connection, as each request to the server has
                    runs[name].append(visit(client, pages[page]))
            times = {name: statistics.median(ms for ms, _ in runs[name]) for name in shapes}
            cells = [
                f"{ms:.1f} ms {ms / times['small']:.1f}x {runs[name][-1][1]} queries"
                for name, ms in times.items()
            ]
            print(f"{page:20}" + "".join(f"{cell:>28}" for cell in cells))
            met &= page == YEAR or max(times.values()) <= MOST_RATIO * times["small"]
            met &= len({runs[name][-1][1] for name in shapes}) == 1
    print("The target is met." if met else "The target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
