import io
import json
import shutil
import zipfile
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from tests import faces
from tutor.curriculum import overview, starters, takes, tasks
from tutor.curriculum.models import Lesson, Reference, Take
from tutor.curriculum.sharing import archives, copies, manifest
from tutor.curriculum.sharing.manifest import BadLesson

HEADER = {"format": "lip-tutor-lesson", "version": 1, "title": "T"}
WORD = {"text": "hi", "references": [{"speaker": "S", "video": "v"}]}
quick = settings(
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def packed(described, **members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("lesson.json"), json.dumps(HEADER | described))
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file


def store_in(folder, settings):
    """On disk, even when the other tests use S3."""
    on_disk = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    settings.MEDIA_ROOT, settings.STORAGES = folder, settings.STORAGES | {"default": on_disk}


def imported(source):
    call_command("import-lesson", source, stdout=(printed := io.StringIO()))
    return Lesson.objects.latest("created_at"), printed.getvalue()


def outline(lesson):
    return [
        (s.word.text, bool(s.word.picture), s.speakers, [(t.start, t.end) for t in s.takes])
        for s in overview.states(lesson)
    ]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_a_folder_becomes_a_lesson_that_another_school_imports_and_copies(
    client, transactional_db, instructor, outsider, footage, tmp_path
):
    (tmp_path / "Omar").mkdir()
    shutil.copy(footage("a.mp4"), tmp_path / "thank_you.MP4")
    shutil.copy(footage("a.mp4"), tmp_path / "Omar" / "thank you (2).mp4")
    shutil.copy(footage("b.mp4"), tmp_path / "=1+1.mp4")
    Image.new("RGB", (9, 9)).save(tmp_path / "=1+1.png")
    for stray in ("notes.txt", "._thank_you.MP4"):
        (tmp_path / stray).write_text("x")
    lesson, printed = imported(tmp_path)
    assert "Words: 2. To fix: nothing." in printed
    assert "notes.txt" in printed
    assert [row[:3] for row in outline(lesson)] == [
        ("=1+1", True, ["Tess"]),
        ("thank you", False, ["Omar", "Tess"]),
    ]
    takes.keep(Take.objects.first(), 0.4, 1.6)
    Reference.objects.filter(speaker__name="Omar").update(video="")  # as a starter's has none
    Lesson.objects.update(title='../"x"\\')

    client.force_login(instructor)
    export = client.get(reverse("curriculum:export", args=[lesson.pk]))
    assert export["Content-Disposition"] == 'attachment; filename="x.liplesson"'
    client.force_login(outsider)
    client.post(reverse("curriculum:import"), {"file": SimpleUploadedFile("x", b"".join(export))})
    theirs = outsider.lessons.get()
    assert [[*row[:3], sorted(row[3])] for row in outline(theirs)] == [
        [*row[:3], sorted(row[3])] for row in outline(lesson)
    ]
    assert outline(copies.copy(theirs, owner=outsider)) == outline(theirs)
    videos = Reference.objects.exclude(video="").values_list("video", flat=True)
    assert len(set(videos)) == len(videos) == 6


def test_the_minimal_pairs_import_with_nothing_to_fix(transactional_db, instructor):
    lesson, printed = imported(faces.corpus("minimal-pairs"))
    assert "Words: 48. To fix: nothing." in printed
    assert [len(state.takes) for state in overview.states(lesson)] == [1] * 48


def test_the_command_says_what_is_missing(transactional_db, instructor, tmp_path):
    for source, cause in [(tmp_path / "gone", "no folder"), (tmp_path, "no videos")]:
        with pytest.raises(CommandError, match=cause):
            imported(source)


@pytest.mark.parametrize(
    ("described", "cause"),
    [
        ({"version": 3}, "newer Lip Tutor"),
        ({"words": [{"text": " "}]}, "some text"),
        ({"words": [WORD, WORD]}, "each word once"),
        ({"words": [{"text": "a", "sign_clip": "../../secret-key"}]}, "lacks"),
        ({"words": [WORD, {"text": "a", "picture": "v"}]}, "not a picture"),
        ({"words": [WORD | {"text": str(n)} for n in range(3)]}, "over the limit"),
    ],
)
def test_a_bad_lesson_file_is_refused_and_leaves_nothing(
    instructor, settings, tmp_path, described, cause
):
    settings.MAX_LESSON_BYTES = 2000
    store_in(tmp_path, settings)
    with pytest.raises(BadLesson, match=cause):
        archives.read(packed(described, v=bytes(1000)), owner=instructor)
    assert not Lesson.objects.exists()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_members_name_is_never_a_path_and_a_bad_track_fails_alone(instructor, settings, tmp_path):
    store_in(tmp_path / "media", settings)
    entries = [{"speaker": "S", "video": "../../out"}, {"speaker": "S", "track": "../../out"}]
    file = packed({"words": [{"text": "../x", "references": entries}]}, **{"../../out": b"x"})
    lesson = archives.read(file, owner=instructor)
    assert [path.parent for path in tmp_path.rglob("*") if path.is_file()] == [
        tmp_path / "media/reference"
    ]
    tasks.queue(lesson)
    assert [reference.status for reference in Reference.objects.all()] == ["failed", "failed"]


KEYS = st.sampled_from(["text", "references", "speaker", "video", "takes", "tip"])
PLAIN = st.none() | st.floats() | st.text(max_size=5)
VALUES = PLAIN | st.lists(st.dictionaries(KEYS, PLAIN | st.lists(st.lists(PLAIN))), max_size=2)


@quick
@given(st.dictionaries(KEYS, VALUES))
def test_any_description_gives_tidy_words_or_a_message(changes):
    with suppress(BadLesson):
        [word] = manifest.parse(json.dumps(HEADER | {"words": [WORD | changes]}).encode()).words
        assert word.text == " ".join(word.text.split()) != ""


@quick
@given(st.integers(0, 400), st.integers(0, 255))
def test_a_damaged_file_is_imported_whole_or_not_at_all(instructor, place, byte):
    data = bytearray(packed({"words": [WORD]}, v=b"video").getvalue())
    data[place % len(data)] = byte
    before = Lesson.objects.count()
    try:
        lesson = archives.read(io.BytesIO(data), owner=instructor)
    except BadLesson:
        assert Lesson.objects.count() == before
    else:
        assert lesson.words.get().references.get().upload.read() == b"video"


def test_a_copy_of_a_starter_can_be_trimmed(client, transactional_db, instructor):
    starters.load()
    starter = Lesson.objects.starters().last()
    client.force_login(instructor)
    assert client.get(reverse("curriculum:lesson", args=[starter.pk])).status_code == 200
    client.post(reverse("curriculum:copy", args=[starter.pk]))
    assert [row[0] for row in outline(instructor.lessons.get())] == [
        row[0] for row in outline(starter)
    ]
    take = Take.objects.in_use().filter(reference__word__lesson__owner=instructor).first()
    address = reverse("curriculum:edit_take", args=[take.reference_id, take.pk])
    client.post(address, {"start": take.start / 2, "end": take.end})
    assert take.reference.takes.get(retired_at=None).start == take.start / 2
