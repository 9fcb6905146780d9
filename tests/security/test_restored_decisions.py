"""A restore undoes no privacy decision, and later ones reach the data that it set aside."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.security.visitor import liptutor
from tutor.upkeep import backups


def act(data, *steps):
    """Takes the steps, and describes everyone afterwards."""
    done = subprocess.run(
        [sys.executable, "-m", "tests.security.restored_school", *steps, "describe"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"LIPTUTOR_DATA": str(data)},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def run(data, *arguments):
    done = liptutor(data, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def holds(folder, text):
    return any(text.encode() in file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.fixture(scope="module")
def founded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("founded")
    act(folder / "data", "found")
    run(folder / "data", "backup", folder / "saved")
    return folder / "data", folder / "saved"


@pytest.fixture
def backup(founded):
    return founded[1]


@pytest.fixture
def data(founded, tmp_path):
    return shutil.copytree(founded[0], tmp_path / "data")


def test_every_decision_since_the_backup_is_carried_over_and_reported(data, backup):
    decided = act(data, "decide")
    said = run(data, "restore", backup)
    assert act(data) == decided and decided["Guinevere"]["served"] == 1
    for line in ("Erased again: 1", "Benedict", "Cyprian", "Fiorella", "Otto", "Videos deleted"):
        assert line in said
    assert not holds(data, "Anastasia") and "Anastasia" not in said
    for name in ("Benedict", "Dorothea", "Fiorella"):
        assert not holds(data, f"video of {name}")


def test_later_decisions_reach_what_was_set_aside(data, backup):
    run(data, "restore", backup)
    [aside] = data.glob("before-restore/*")
    act(data, "erase", "withdraw:Benedict")
    assert not holds(data, "Anastasia") and not holds(data, "video of Benedict")
    assert holds(aside, "video of Cyprian") and holds(aside, "Benedict")


def test_a_damaged_database_does_not_stop_a_restore_and_goes_at_the_next_erasure(data, backup):
    (data / "tutor.sqlite3").write_bytes(b"Anastasia" * 1000)
    assert "could not be read" in run(data, "restore", backup)
    assert "Benedict" in act(data, "erase") and not holds(data, "Anastasia")


def test_a_newer_backup_from_elsewhere_loses_nothing_but_who_was_erased(data, backup, tmp_path):
    """A new server is tried out with one backup, and takes over with a later one."""
    new = tmp_path / "new"
    assert "erase again" in run(new, "restore", backup)
    act(new, "erase")
    later = act(data, "go_on")
    run(data, "backup", tmp_path / "later")
    assert "was not made from" in run(new, "restore", tmp_path / "later")
    del later["Anastasia"]
    assert act(new) == later


def test_an_erasure_by_the_first_release_is_carried_over(data, backup, tmp_path):
    with zipfile.ZipFile(backup) as new, zipfile.ZipFile(tmp_path / "old", "w") as old:
        manifest = json.loads(new.read(backups.MANIFEST))
        manifest["files"].remove(backups.LINEAGE)
        old.writestr(backups.MANIFEST, json.dumps(manifest))
        for name in manifest["files"]:
            old.writestr(name, new.read(name))
    (data / backups.LINEAGE).unlink()
    decided = act(data, "erase_as_the_first_release_did")
    run(data, "restore", tmp_path / "old")
    assert act(data) == decided


def test_a_restore_keeps_the_authority_that_devices_have_come_to_trust(data, backup):
    (data / "https").mkdir()
    (data / "https" / "authority.pem").write_text("made after the backup")
    run(data, "restore", backup)
    assert (data / "https" / "authority.pem").read_text() == "made after the backup"
