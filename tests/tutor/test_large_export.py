"""An export holds a batch of a learner's rows at a time, and misses none."""

import json
import tracemalloc
import uuid
import zipfile

from django.db.models.deletion import Collector

from tutor.practice.models import Attempt, AttemptTrack
from tutor.privacy import export_page, exports, learner_rows


def practise(learner, word, count):
    verdict = {"outcome": "match", "result": "match", "probability": 0.9}
    attempts = Attempt.objects.bulk_create(
        Attempt(key=uuid.uuid4(), learner=learner, word=word, **verdict) for _ in range(count)
    )
    AttemptTrack.objects.bulk_create(
        AttemptTrack(attempt=attempt, data=b"track" * 1000, start=0, end=1) for attempt in attempts
    )


def test_an_attempt_adds_little_to_the_memory_of_an_export(
    learner, reference, tmp_path, monkeypatch
):
    monkeypatch.setattr(learner_rows, "BATCH", 20)
    monkeypatch.setattr(export_page, "ROWS_AT_ONCE", 20)

    def peak_after(more):
        practise(learner, reference.word, more)
        with (tmp_path / "export.zip").open("wb") as file:
            tracemalloc.start()
            try:
                exports.write(learner, file)
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    _, few, many = peak_after(1), peak_after(49), peak_after(400)
    assert (many - few) / 400 < 50e6 / 20_000
    with zipfile.ZipFile(tmp_path / "export.zip") as archive:
        tables = json.loads(archive.read("learner.json"))["tables"]
        page = archive.read("index.html").decode()
    assert len(tables["attempt"]) == len(tables["attempttrack"]) == page.count("<tr><td>") == 450
    assert "Every try (450)" in page and "No video is kept" in page


def test_the_rows_are_those_that_django_would_delete(learner, classmate, reference, monkeypatch):
    for each in (learner, classmate):
        practise(each, reference.word, 3)
    monkeypatch.setattr(Collector, "can_fast_delete", lambda *args, **options: False)
    collector = Collector("default")
    collector.collect([learner], fail_on_restricted=False)
    rows = list(learner_rows.rows(learner))
    assert len(rows) == len(set(rows)) and set(rows) == set().union(*collector.data.values())
