"""What commit c5d0961 stored opens whole. make_first_release.py tells the story of its school."""

import csv
import io
import json
import os
import sqlite3
import subprocess
import sys
import uuid
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import lipmodel
from lipmodel import voice
from tests import faces
from tests.security.visitor import Visitor, is_idle, wait_until
from tests.server import serve
from tests.upgrade import changes

STORED = Path(__file__).with_name("first-release")
WAYS_IN = json.loads((STORED / "ways-in.json").read_text())
LIPTUTOR = (sys.executable, "-m", "tests.upgrade.an_hour_later")


def liptutor(data, *arguments):
    env = os.environ | {"LIPTUTOR_DATA": str(data)}
    subprocess.run([*LIPTUTOR, *arguments], cwd=STORED.parents[2], env=env, check=True)


def unpack(folder):
    with zipfile.ZipFile(STORED / "data-folder.zip") as archive:
        archive.extractall(folder)
    return folder


def tables(data):
    """Every row of every table, by its primary key."""
    with closing(sqlite3.connect(data / "tutor.sqlite3", timeout=60)) as database:
        database.row_factory = sqlite3.Row
        found = {}
        for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            if name not in changes.NOT_COMPARED:
                primary = "SELECT name FROM pragma_table_info(?) WHERE pk"
                (key,) = database.execute(primary, [name]).fetchone()
                found[name] = {r[key]: dict(r) for r in database.execute(f"SELECT * FROM {name}")}
        return found


def differences(released, data):
    """(table, key, column) of each value that is not as it was, or as changes.py says."""
    today, found = tables(data), set()
    for table, rows in released.items():
        now = today[changes.RENAMED_TABLES.get(table, table)]
        for key, row in rows.items():
            for column, value in changes.migrated(table, row).items():
                if now.get(key, {}).get(column, "gone") != value:
                    found.add((table, key, column))
    return found


def only(rows, **wanted):
    (row,) = [row for row in rows.values() if wanted.items() <= row.items()]
    return row


def stored_files(data):
    media = data / "media"
    return {str(path.relative_to(media)): path.read_bytes() for path in media.glob("*/*")}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("original"))


@pytest.fixture(scope="module")
def released(original):
    return tables(original)


@pytest.fixture(scope="module")
def school(tmp_path_factory, released):
    """Today's server on the old data folder, once it has caught up."""
    with serve(unpack(tmp_path_factory.mktemp("upgraded")), command=LIPTUTOR) as server:
        wait_until(lambda: has_followed_the_model(server.data) and is_idle(server.data))
        server.caught_up = tables(server.data)
        server.changed = differences(released, server.data)
        yield server


def has_followed_the_model(data):
    references = tables(data)["curriculum_reference"].values()
    in_use = [row for row in references if row["status"] == "ready" and not row["retired_at"]]
    return {row["model_version"] for row in in_use} == {lipmodel.MODEL_VERSION}


def signed_in(server, username):
    visitor = Visitor(server)
    visitor.get("/sign-in/")
    reply = visitor.post("/sign-in/", {"username": username, "password": WAYS_IN["password"]})
    assert reply.status_code == 302
    return visitor


def page(visitor, address):
    reply = visitor.get(address)
    assert reply.status_code == 200, address
    return reply


@pytest.mark.parametrize("source", ["data folder", "backup"])
def test_migrations_keep_every_value_and_file(source, original, released, tmp_path):
    if source == "backup":
        liptutor(tmp_path, "restore", STORED / "school.backup")
    else:
        unpack(tmp_path)
    liptutor(tmp_path, "migrate", "--verbosity", "0")
    assert differences(released, tmp_path) == set()
    assert stored_files(tmp_path) == stored_files(original)
    assert (tmp_path / "secret-key").read_text() == (original / "secret-key").read_text()


def test_a_start_changes_only_what_jobs_and_a_newer_model_must(school, original, released):
    references, takes = released["curriculum_reference"], released["curriculum_take"]
    upload = only(references, status="pending")
    live = only(released["practice_attempt"], run_id=only(released["practice_run"])["id"])
    starter = only(released["curriculum_lesson"], owner_id=None)
    starter_word = only(released["curriculum_word"], lesson_id=starter["id"])
    rulings = released["practice_ruling"].values()
    approved = {row["attempt_id"] for row in rulings if row["decision"] == "right"}

    def may_change(table, key, column):
        match table, column:
            case "curriculum_reference", "retired_at":  # a starter's takes have been replaced
                return references[key]["word_id"] == starter_word["id"]
            case (
                "curriculum_reference",
                "upload" | "video" | "track" | "voice" | "status" | "progress",
            ):
                return key == upload["id"]
            case "curriculum_take", "retired_at" | "is_superseded":
                return takes[key]["is_automatic"]
            case "practice_attempt", "upload" | "video":
                return key == live["id"]
            case "practice_attempt", "video_expires_at":  # Ana's first "who" stays for the term
                return school.caught_up[table][key][column] == "2026-12-18 23:59:00"
            case "practice_attempttrack", "start" | "end":
                return key in approved
            case "django_session", _:
                return released[table][key]["expire_date"] < "2026-11-20 10"
            case "curriculum_word", "position":  # the starters' numbers are now in order
                lesson = released["curriculum_lesson"][released[table][key]["lesson_id"]]
                return lesson["starter_key"] == "numbers"
            case "curriculum_word_look_alikes", _:  # their rows are written anew
                return True
        return column in changes.RECOMPUTED.get(table, ())

    assert [change for change in school.changed if not may_change(*change)] == []
    pairs = school.caught_up["curriculum_word_look_alikes"].values()
    mama, papa = (only(released["curriculum_word"], text=text)["id"] for text in ("mama", "papa"))
    assert (mama, papa) in {(row["from_word_id"], row["to_word_id"]) for row in pairs}
    before, after = stored_files(original), stored_files(school.data)
    assert {name for name in before if after.get(name) != before[name]} == {
        upload["upload"],
        live["upload"],
    }

    # The two jobs that were in the queue have been done.
    made = school.caught_up["curriculum_reference"][upload["id"]]
    assert made["status"] == "ready" and json.loads(made["voice"])["pitch"]
    take = only(school.caught_up["curriculum_take"], reference_id=upload["id"])
    assert (take["start"], take["end"]) == pytest.approx(faces.SPEECH, abs=0.2)
    replay = school.data / "media" / school.caught_up["practice_attempt"][live["id"]]["video"]
    said = lipmodel.analyse(replay).cut()
    assert voice.find(voice.measure(voice.read(replay)), said.start, said.end) == "heard"


def test_passwords_cards_sessions_and_invitations_still_let_people_in(school):
    assert "Wrens" in page(signed_in(school, "tess"), "/classes/").text
    assert "Wrens" not in page(signed_in(school, "otto"), "/classes/").text
    omar = Visitor(school)
    omar.http.cookies["sessionid"] = WAYS_IN["omars_session"]
    classes = page(omar, "/classes/").text
    assert "Robins" in classes and "Wrens" not in classes
    page(Visitor(school), f"/join/{WAYS_IN['invitation']}/")

    def greeted(code, name):
        reply = Visitor(school).get(f"/card/{code}/", follow_redirects=True)
        return f"Hello, {name}" in reply.text.replace("<bdi>", "")

    working = {name for name, code in WAYS_IN["cards"].items() if greeted(code, name)}
    assert working == set(WAYS_IN["cards"]) - {"Eli"}  # who is archived
    assert not greeted(WAYS_IN["revoked_card"], "Ben")


def test_the_instructor_sees_each_attempt_with_its_video_voice_and_ruling(
    school, original, released
):
    tess, files = signed_in(school, "tess"), stored_files(original)
    ana = only(released["accounts_user"], name="Ana")["id"]
    for key, track in released["practice_attempttrack"].items():
        attempt = released["practice_attempt"][key]
        who = released["accounts_user"][attempt["learner_id"]]["name"]
        viewer = signed_in(school, "rae") if who == "Lou" else tess
        address = f"/attempts/{uuid.UUID(key)}"
        shown = page(viewer, f"{address}/replay/").json()
        assert shown["attempt"]["shapes"] and shown["reference"]["shapes"]
        assert bool(shown["attempt"]["voice"]) == bool(track["voice"])
        if attempt["video"]:
            assert page(viewer, f"{address}/video/").content == files[attempt["video"]]
        if not attempt["is_trial"]:
            page(viewer, f"/review/{uuid.UUID(key)}/")

    log = page(tess, f"/learners/{uuid.UUID(ana)}/report/log.csv?first=2026-10-01")
    rows = list(csv.DictReader(io.StringIO(log.content.decode("utf-8-sig"))))
    assert [(row["Time"][:10], row["Word"], row["Verdict"], row["Ruling"]) for row in rows] == [
        ("2026-10-11", "mama", "Lips matched", ""),
        ("2026-10-11", "mama", "Not sure", ""),
        ("2026-10-11", "mama", "Lips matched", "Right"),
        ("2026-11-11", "mama", "Lips matched", "Right"),
        ("2026-11-11", "who", "Lips matched", ""),
        ("2026-11-18", "mama", "Not yet", "Closer"),
        ("2026-11-20", "mama", "Lips matched", ""),
    ]
    assert "Zoë 李" in page(tess, "/review/").text
    assert "Ana&#x27;s mother" in page(tess, f"/learners/{uuid.UUID(ana)}/data/").text
    for key in released["accounts_class"]:
        page(tess, f"/classes/{uuid.UUID(key)}/")
    for key, lesson in released["curriculum_lesson"].items():
        assert lesson["title"] in page(tess, f"/lessons/{uuid.UUID(key)}/").text


def test_a_learner_finds_her_lesson_and_her_reply_and_practises_on(
    school, original, released, footage
):
    ana, files = signed_in(school, "ana"), stored_files(original)
    mama = only(released["curriculum_word"], text="mama")
    word = uuid.UUID(mama["id"])
    assert "Close your lips &lt;twice&gt;." in page(ana, f"/practise/{word}/").text
    assert page(ana, f"/words/{word}/picture/").content == files[mama["picture"]]
    assert page(ana, f"/words/{word}/sign/").content == files[mama["sign_clip"]]
    assert "3 of 3 stars" in page(ana, "/progress/").text

    ruling = only(released["practice_ruling"], decision="closer")
    attempt = f"/progress/{uuid.UUID(ruling['attempt_id'])}/"
    assert "Nearly! Close &lt;b&gt;twice&lt;/b&gt;." in page(ana, attempt).text
    assert page(ana, attempt + "reply/").content == files[ruling["reply_video"]]

    tess = only(released["curriculum_speaker"], name="Tess")
    watched = only(released["curriculum_reference"], word_id=mama["id"], speaker_id=tess["id"])
    verdict = ana.attempt(str(uuid.UUID(watched["id"])), footage("a.mp4").read_bytes())
    assert verdict["outcome"] == "match"
    logged = tables(school.data)["practice_attempt"][uuid.UUID(verdict["attempt"]).hex]
    assert logged["approved_take_count"] == 1  # her other one is retired


def test_the_lesson_file_imports_with_its_words_speakers_takes_and_files(tmp_path):
    liptutor(unpack(tmp_path), "import-lesson", STORED / "family.liplesson", "--owner", "otto")
    now = tables(tmp_path)
    owner = only(now["accounts_user"], name="Otto")["id"]
    lesson = only(now["curriculum_lesson"], owner_id=owner)
    assert (lesson["title"], lesson["language"]) == ("Family", "en")
    with zipfile.ZipFile(STORED / "family.liplesson") as archive:
        words = json.loads(archive.read("lesson.json"))["words"]
    assert [entry["text"] for entry in words] == ["mama", "who", "papa"]
    for position, entry in enumerate(words):
        word = only(now["curriculum_word"], lesson_id=lesson["id"], position=position)
        assert (word["text"], word["tip"]) == (entry["text"], entry.get("tip", ""))
        for kind in ("picture", "sign_clip"):
            assert (tmp_path / "media" / word[kind]).is_file() == (kind in entry)
        for described in entry["references"]:
            speaker = only(now["curriculum_speaker"], owner_id=owner, name=described["speaker"])
            stored = only(now["curriculum_reference"], word_id=word["id"], speaker_id=speaker["id"])
            assert stored["status"] == "ready"
            assert (tmp_path / "media" / stored["video"]).is_file() == ("video" in described)
            takes = [
                t for t in now["curriculum_take"].values() if t["reference_id"] == stored["id"]
            ]
            assert sorted([t["start"], t["end"]] for t in takes) == described["takes"]


def test_the_lip_track_keeps_its_numbers_and_is_still_its_word(footage):
    recording = lipmodel.Recording.from_bytes((STORED / "mama.track").read_bytes())
    with np.load(STORED / "mama.track") as arrays:
        for name in set(arrays) - {"format"}:
            np.testing.assert_array_equal(getattr(recording.track, name), arrays[name])
    judge = lipmodel.Judge(
        {name: [lipmodel.analyse(footage(f"{name}.mp4")).cut()] for name in "ab"}
    )
    assert [judge.verdict(recording.cut(), name).outcome for name in "ab"] == ["match", "no_match"]


def test_the_voice_curves_keep_their_numbers_and_their_times():
    stored = json.loads((STORED / "mama-voice.json").read_text())
    curves = voice.Curves.from_json(stored)
    assert (curves.loudness.tolist(), curves.pitch.tolist()) == (
        stored["loudness"],
        stored["pitch"],
    )
    voiced = curves.times[curves.voiced]
    assert (voiced[0], voiced[-1]) == pytest.approx((0.9, 1.7), abs=0.06)  # as in voices.mama
    assert voice.find(curves, *faces.SPEECH) == "heard"


def test_a_restore_over_the_first_releases_data_keeps_its_later_decisions(released, tmp_path):
    ana, ben = (only(released["accounts_user"], name=name)["id"] for name in ("Ana", "Ben"))
    with closing(sqlite3.connect(unpack(tmp_path) / "tutor.sqlite3")) as database, database:
        database.execute("UPDATE accounts_user SET keeps_video = 0 WHERE id = ?", [ana])
        revoke = "UPDATE accounts_signincard SET revoked_at = created_at WHERE learner_id = ?"
        database.execute(revoke, [ben])
    liptutor(tmp_path, "restore", STORED / "school.backup")
    now = tables(tmp_path)
    assert now["accounts_user"].keys() == released["accounts_user"].keys()
    assert not any(a["video"] for a in now["practice_attempt"].values() if a["learner_id"] == ana)
    assert all(
        c["revoked_at"] for c in now["accounts_signincard"].values() if c["learner_id"] == ben
    )
