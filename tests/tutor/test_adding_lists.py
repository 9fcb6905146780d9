"""A class list on its way to learners: on the pages, and through `liptutor import-class`."""

import io

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from tests.school import class_of, paste_names, send_list
from tests.tutor.test_class_lists import workbook
from tutor.accounts import enrolment
from tutor.accounts.models import Class, Consent, User

TWO_SHEETS = {
    "Robins": [["Name"], ["Cy Fox"]],
    "Wrens": [["Lee", "Ana", "2018-03-04"], ["Ray", "Ben", "2018-05-06"]],
}


@pytest.fixture
def robins(client, instructor):
    client.force_login(instructor)
    return class_of(instructor)


def upload(client, robins, data):
    url = reverse("accounts:read_roster", args=[robins.pk])
    return client.post(url, {"roster": SimpleUploadedFile("list", data)})


def enrolled(school_class):
    return [learner.name for learner in school_class.learners.active()]


def test_the_sheet_columns_and_rows_are_hers_to_choose_and_the_tick_is_kept(client, robins):
    page = upload(client, robins, workbook(**TWO_SHEETS))
    assert "several sheets" in page.text
    page = send_list(client, page, sheet="1", has_consent="on")
    assert "Which column" in page.text and "Lee Ana" in page.text
    # With scripts off, Add may be pressed on a table that no longer shows the choice.
    page = send_list(client, page, first="1", add="")
    assert "Ana Lee" in page.text and enrolled(robins) == []
    assert "Tick between" in send_list(client, page, row=[], add="").text
    assert "1 learner added" in send_list(client, page, row="2", add="").text
    assert enrolled(robins) == ["Ben Ray"]
    assert Consent.objects.get().learner.name == "Ben Ray"


def test_the_encoding_is_chosen_by_how_the_names_look(client, robins):
    page = upload(client, robins, "José Muñoz".encode("mac-roman"))
    assert "JosŽ" in page.text and "José Muñoz" in page.text
    send_list(client, send_list(client, page, encoding="mac-roman"), add="")
    assert enrolled(robins) == ["José Muñoz"]


def test_a_name_in_doubt_can_be_corrected(client, robins):
    paste_names(client, robins, "Ana Lee 7\nBen Ray", **{"name-1": " Ana  Lee", "name-2": "Cy"})
    assert enrolled(robins) == ["Ana Lee", "Ben Ray"]


def test_nothing_of_a_list_is_kept_but_the_names(client, robins, settings, caplog):
    page = upload(client, robins, b"Pupil,Guardian\nAna Lee,Quillfeather")
    assert "Quillfeather" in page.text and "no-store" in page["Cache-Control"]
    send_list(client, page, add="")
    assert enrolled(robins) == ["Ana Lee"]
    rows = [list(model._base_manager.values_list()) for model in apps.get_models()]
    files = [path.read_bytes() for path in settings.FILE_UPLOAD_TEMP_DIR.rglob("*.*")]
    held = [rows, files, dict(client.session), client.cookies, caplog.text]
    assert "Quillfeather" not in repr(held)


def test_a_list_that_did_not_arrive_whole_adds_no_one(client, robins):
    page = send_list(client, upload(client, robins, b"Ana Lee"), list="cut", add="")
    assert "did not arrive whole" in page.text and enrolled(robins) == []


@pytest.mark.parametrize(
    ("choice", "told", "active", "in_all"),
    [
        ("leave", "Archived in this class, and so not added: Di.", [], 1),
        ("restore", "Restored: Di.", ["Di"], 1),
        ("add", "1 learner added", ["Di"], 2),
    ],
)
def test_an_archived_learners_name_is_explained(client, robins, choice, told, active, in_all):
    enrolment.set_archived(*enrolment.add_names(robins, ["Di"]), True)
    page = upload(client, robins, b"Di")
    assert "Archived in this class" in page.text and "Restore them" in page.text
    assert told in send_list(client, page, if_archived=choice, add="").text
    assert (enrolled(robins), robins.learners.count()) == (active, in_all)


def test_an_archived_learners_username_is_explained(client, robins):
    enrolment.set_archived(*enrolment.add_names(robins, ["Di"]), True)
    page = client.post(reverse("accounts:add_learner", args=[robins.pk]), {"username": "Di"})
    assert "Di, who is archived, has this username" in page.text


@pytest.fixture
def command(tmp_path):
    def run(data, *arguments):
        (file := tmp_path / "Wrens.csv").write_bytes(data)
        call_command("import-class", str(file), *arguments, stdout=(printed := io.StringIO()))
        return printed.getvalue()

    return run


def test_a_dry_run_prints_only_the_names_and_needs_no_database(command):
    assert command(b"Nom;Pr\xc3\xa9nom\nLee;Ana\nRay;Ben", "--dry-run") == "Ana Lee\nBen Ray\n"


@pytest.mark.parametrize(
    ("data", "hint", "answer"),
    [
        ("José Gil".encode("mac-roman"), "--encoding mac-roman +José Gil", "--encoding=mac-roman"),
        ("Gil,José".encode(), "B: José\n.*--columns", "--columns=b,A"),
        ("Ime;Kor\nJosé Gil;7".encode(), "A: Ime", "--columns=ime"),
        ("Mr Roy\nJosé Gil".encode(), 'Row 1, "Mr Roy": .*\n.*--rows 2', "--rows=2"),
        (workbook(A=[["Cy Fox"]], B=[["José Gil"]]), "--sheet 2  B", "--sheet=b"),
    ],
    ids=range(5),
)
def test_an_ambiguous_list_exits_with_2_and_says_what_to_choose(command, data, hint, answer):
    with pytest.raises(CommandError, match=hint) as stop:
        command(data, "--dry-run")
    assert stop.value.returncode == 2
    assert command(data, "--dry-run", answer) == "José Gil\n"


@pytest.mark.parametrize("wrong", ["--sheet=9", "--columns=Z", "--rows=x", "--rows=9"])
def test_a_choice_that_the_list_lacks_is_refused(command, wrong):
    with pytest.raises(CommandError) as stop:
        command(b"Ana Lee", "--dry-run", wrong)
    assert stop.value.returncode == 1


@pytest.mark.django_db(transaction=True)
def test_the_command_enrols_once_in_the_class_that_is_named(command, instructor):
    robins = class_of(instructor)
    assert 'added to "Wrens": 1.' in command(b"Cy Fox")
    assert "In the class already: Cy Fox." in command(b"Cy Fox\nDi Ray")
    command(b"Ed Poe", "--class=robins")
    assert enrolled(Class.objects.taught_by(instructor).get(name="Wrens")) == ["Cy Fox", "Di Ray"]
    assert enrolled(robins) == ["Ed Poe"] and not Consent.objects.exists()
    with pytest.raises(CommandError, match="No instructor"):
        command(b"Flo Orr", "--owner=nobody")
    assert not User.objects.filter(name="Flo Orr").exists()
