"""Each list gives the right names, or a question that says what is in doubt."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.accounts.class_lists import reading, sources, tables
from tutor.accounts.class_lists.names import Order
from tutor.accounts.class_lists.reading import Choices

NAMES = ["Zoë Müller", "Ben O'Neil"]
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def read(data, **choices):
    data = data.encode() if isinstance(data, str) else data
    return reading.read(sources.from_file(data), Choices(**choices))


def sure(data, **choices):
    found = read(data, **choices)
    assert found.questions == {}, [(line.name, line.note) for line in found.lines]
    return found.names


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Nom;Prénom\nLee;Ana\n",
        "Name;Vorname\nLee;Ana\n",
        "Élève\nAna Lee\n",
        "Nom de l'élève;Prénom de l'élève;Nom du responsable\nLee;Ana;Roy\n",
        "Apellidos;Nombre;Nombre del padre\nLee;Ana;Pat\n",
        "Cognome,Nome,Classe\nLee,Ana,3B\n",
        "Фамилия;Имя\nLee;Ana\n",
        "Apellidos y nombre\nLee Ana\n",
        "STUDENTFIRSTNAME,STUDENTLASTNAME\nAna,Lee\n",
        "role,givenName,familyName\nstudent,Ana,Lee\nteacher,Max,Roy\nguardian,Pat,Lee\n",
        "Max Roy,Teacher\nAna Lee,Student\n",
        "ID,Forename,Surname,Class\n1,Ana,Lee,Maths\n1,Ana,Lee,Art\n",
        "No.,Name,Subject\n1,Ana Lee,Maths\n2,Ana Lee,Art\n",
        "Pupil,DOB,Guardian\nAna Lee,4/3/18,Pat Lee\nAna Lee,4/3/18,Jo Lee\n",
        "Student,Contact,Name\nAna Lee,Mother,Pat Lee\n",
        "Student Name,First Name (Parent),Last Name (Parent)\nAna Lee,Pat,Lee\n",
        "Student Name,First Name,Last Name\nAna Lee,Pat,Lee\n",
        "Student,First Name,Last Name\nLee Ana,Ana,Lee\n",
        "Name,Child\nPat Lee,Ana Lee\n",
        "Parent,,Pupil,\nFirst name,Last name,First name,Last name\nPat,Roy,Ana,Lee\n",
        "Name,Surname\nAna Lee,Lee\n",
        "Student,Preferred Forename,Preferred Surname\n1001,Ana,Lee\n",
        "Legal Forename,Preferred Forename,Surname\nAnastasia,Ana,Lee\n",
        "Preferred name,First name,Middle name,Last name\n,Ana,Jo,Lee\n",
        "Last Name,First Name,Quiz\nDate,,3 Sep\nPoints,,100\nLee,Ana,90\n",
        'Student,ID,Quiz\n    Points Possible,,10\n"Lee, Ana",7,9\n',
        'Student #,"Last, First"\n1001,"Lee, Ana"\nTotal,1\nPage 1 of 1,\n',
        "Teacher: Ms Roy\nName\nAna Lee\nName\nNumber of pupils 1\nPrinted by Jo Ray\n1 student",
        "Lee, Ana\n",
        "Alumno/a\nLee, Ana\n1 / 1\n- 1 -\n",
        "Name,Is student\nAna Lee,yes\nMax Roy,no\n",
        "Ana Lee\t4 March 2018\tFemale\tYear 3\n",
        "Name\nLee,Ana\n",
        "sep=,\nAna Lee\n",
        "1\tAna Lee\t04/03/2018\tF\n",
        "1 Ana Lee 04/03/2018 F\n",
        "Ana Lee, 3B, female\n",
        "1. Ana Lee <ana@school.example>\n",
        "• Ana Lee\n",
        "| Name | Age |\n|---|---|\n| Ana Lee | 7 |\n",
        "<html><table><tr><th>Surname<th>Forename<tr><td>Lee<td><b>Ana</b></table>",
        '<Table><Row><Cell ss:Index="2"><Data>Pupil</Data></Cell></Row>'
        "<Row><Cell><Data>Pat</Data></Cell><Cell><Data>Ana Lee</Data></Cell></Row></Table>",
    ],
)
def test_a_list_of_one_learner_gives_her_alone(text):
    assert sure(text) == ["Ana Lee"]
    assert reading.read(sources.from_text(text), Choices()).names == ["Ana Lee"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Nombre,Primer apellido,Segundo apellido\nAna,Gil,Paz", ["Ana Gil Paz"]),
        ("Achternaam;Tussenvoegsel;Voornaam\nBerg;van den;Eva", ["Eva van den Berg"]),
        (
            'Name\n"King, Sam, Jr."\n"de la Cruz, Ana María"',
            ["Sam King Jr.", "Ana María de la Cruz"],
        ),
        ("DE LA TOUR Anne Marie\nLEE Ana", ["Anne Marie DE LA TOUR", "Ana LEE"]),
        ("ID,Name\n1,Sam Lee\n2,Sam Lee", ["Sam Lee", "Sam Lee"]),
        ("Last,First\nPage,Max\nDate,Mae\nChild,Mark", ["Max Page", "Mae Date", "Mark Child"]),
        ("Max\nPage\nMae\nAJ Lee\nAdele", ["Max", "Page", "Mae", "AJ Lee", "Adele"]),
        ("Ana Lee\n\nBen Ray\n\nCy Fox", ["Ana Lee", "Ben Ray", "Cy Fox"]),
        ("First name,Age\nAna,7\nBen,8", ["Ana", "Ben"]),
    ],
)
def test_names_that_look_like_something_else_are_kept(text, names):
    assert sure(text) == names


@pytest.mark.parametrize(
    ("text", "topic", "guess"),
    [
        ("Ana,Lee\nBen,Ray", "columns", ["Ana Lee", "Ben Ray"]),
        ("Ana Lee\tPat Lee\nBen Ray\tJo Ray", "columns", ["Ana Lee", "Ben Ray"]),
        ("Tanuló;Kor\nAna Lee;7", "columns", ["Ana Lee"]),
        ("Name,Name\nAna Lee,Pat Lee", "columns", ["Ana Lee"]),
        ("Name,Relationship\nPat Lee,Mother", "columns", ["Pat Lee"]),
        ("Name;Keresztnév\nLee;Ana", "columns", ["Lee"]),
        ("Surname,Age\nLee,7", "columns", ["Lee"]),
        ("Parent name,Phone\nPat Lee,555", "columns", []),
        ("Teachers\nMax Roy", "columns", []),
        ("Ana Lee, Pat Lee", "order", ["Pat Lee Ana Lee"]),
        ("Apellidos y nombre\nGil Paz Ana", "order", ["Ana Gil Paz"]),
        ("Ana, Ben, Cy", "rows", ["Ana", "Ben", "Cy"]),
        ("Sam\nSam", "rows", ["Sam", "Sam"]),
        ("Name,Class\nSam,A\nSam,B\nCy,A\nDi,A", "rows", ["Sam", "Cy", "Di"]),
        ("Tanuló\nAna Lee\nBen Ray", "rows", ["Ana Lee", "Ben Ray"]),
        ("Class 3B\nAna Lee\nMrs Roy", "rows", ["Ana Lee"]),
        ("Name\nAna Lee\nBen Ray\n\nKeep safe", "rows", ["Ana Lee", "Ben Ray"]),
        ("Name,Age\nAna Lee,7\nStaff,\nMax Roy,40", "rows", ["Ana Lee"]),
        ("Name,Role\nAna Lee,Pupil\nMax Roy,Cook", "rows", ["Ana Lee"]),
        ("Name,Status\nAna Lee,Active\nCy Fox,Withdrawn", "rows", ["Ana Lee"]),
        ("First,Last,Age\nAna,Lee,7\nSuharto,,8", "rows", ["Ana Lee", "Suharto"]),
        ("Ana\n<b>Ben</b>", "rows", ["Ana", "<b>Ben</b>"]),
        ("Ana Lee May 4, 2018", "rows", ["Ana Lee May 4"]),
        ('Name\n"Ana Lee\nBen Ray', "rows", ['"Ana Lee', "Ben Ray"]),
        ("JosÃ© Gil", "rows", ["JosÃ© Gil"]),
        ("Name,Age\n", "columns", []),
        ("A" * 151, "rows", []),
        ("Ana\n" * 501, "rows", []),
    ],
)
def test_where_the_guess_is_not_sure_it_asks(text, topic, guess):
    found = read(text)
    assert (next(iter(found.questions), None), found.names) == (topic, guess)


def test_a_choice_is_taken_over_the_guess_and_settles_the_question():
    assert sure("Lee,Ana\nRay,Ben", columns=(1, 0)) == ["Ana Lee", "Ben Ray"]
    assert sure("Lee Ana", order=Order.FAMILY_FIRST) == ["Ana Lee"]
    assert sure("Lee, Ana", order=Order.AS_WRITTEN) == ["Lee, Ana"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoë Müller\nBen O'Neil",
        "Name\rZoë Müller\r\rBen O'Neil\r",
        "sep=;\r\nNo.;Student name;Age\r\n1;Zoë Müller;7,5\r\n2;Ben O'Neil;8\r\n;Total;2\r\n",
        'Students,\n,\nLast Name,First Name\n"Müller", Zoë\nO\'Neil,Ben\n',
        "Parent name\tPUPIL\nIna\tZoë\xa0 Müller\nJo\tBen O'Neil\n",
    ],
)
def test_a_class_list_is_read_as_spreadsheets_save_it(text, encoding):
    assert sure(text.encode(encoding)) == NAMES


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("windows-1252", "José Muñoz"),
        ("mac-roman", "José Muñoz"),
        ("windows-1250", "Łucja Wójcik"),
        ("windows-1251", "Жанна Ким"),
        ("cp932", "山田 花子"),
        ("utf-16-le", "José Muñoz"),
    ],
)
def test_an_undeclared_encoding_is_asked_with_the_names_each_way(encoding, name):
    data = ("Name,Age\n" + "Ana Lee,7\n" * 60 + f"{name},8\n").encode(encoding)
    with pytest.raises(reading.WhichEncoding) as which:
        read(data)
    assert which.value.ways[encoding] == [name]
    assert read(data, encoding=encoding).names[-1] == name


def test_a_web_page_is_read_in_the_encoding_that_it_declares():
    page = '<meta charset="windows-1250"><table><tr><td>Łucja Wójcik</td></tr></table>'
    assert sure(page.encode("windows-1250")) == ["Łucja Wójcik"]


TABLE = [["Robins"], [], [None, "ID", "Name"], [None, 1, NAMES[0]], [None, 2, NAMES[1]]]


def test_a_workbook_is_read_from_the_one_sheet_that_has_learners():
    others = [["Name"], ["Max Roy"]]
    assert sure(workbook(About=[["Notes"]], Staff=others, Hidden=others, Robins=TABLE)) == NAMES


@pytest.mark.parametrize("second", [[["Name"], ["Cy Fox"]], [["Cy Fox"]]])
def test_a_second_sheet_of_names_is_asked_about(second):
    data = workbook(Robins=TABLE, Wrens=second)
    assert list(read(data).questions) == ["sheet"]
    assert sure(data, sheet=1) == ["Cy Fox"]


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows
    )
    rest = (  # as LibreOffice fills a sheet out
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        packed.writestr("content.xml", f'<table:table table:name="A">{body}{rest}</table:table>')
    return file.getvalue()


def test_xls_and_ods_are_read():
    assert sure(Path(__file__).with_name("class-list.xls").read_bytes()) == NAMES
    assert sure(ods([["Pupil"], [NAMES[0]], [NAMES[1]]])) == NAMES


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", bytes(tables.MOST_UNPACKED_BYTES + 1))
    return file.getvalue()


def with_a_stray_cell(place):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[place] = "Ana Lee", "Ben Ray"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" \n", "No names"),
        (lambda: b"\xd0\xcf\x11\xe0 old", "cannot be read"),
        (lambda: b"%PDF-1.4\nAna Lee", "cannot be read"),
        (lambda: workbook(A=TABLE)[:900], "cannot be read"),
        (lambda: b"A" * (tables.MOST_BYTES + 1), "over the limit"),
        (lambda: b"Ana\n" * 5001, "more than 5000 rows"),
        (lambda: b"Ana" + b"\n" * 20_000 + b"Ben", "more than 5000 rows"),
        (lambda: with_a_stray_cell("A20000"), "more than 5000 rows"),
        (lambda: with_a_stray_cell("XFD1048576"), "too large"),
        (lambda: with_a_stray_cell("XFD3000"), "too large"),
        (bomb, "too large"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(tables.BadList, match=cause):
        read(make())


CELLS = st.sampled_from(
    [
        "",
        "Name",
        "Student",
        "First",
        "Last",
        "ID",
        "Role",
        "Teacher",
        "Total",
        "Ana",
        "LEE Ana",
        "1",
    ]
)
GRIDS = st.lists(st.lists(CELLS, max_size=4).map(",".join), max_size=5).map("\n".join)


@settings(quick, max_examples=400)
@given(st.binary() | (st.text('Name,;"\t\r\n é1<') | GRIDS).map(str.encode))
def test_any_file_gives_tidy_names_or_a_message(data):
    with suppress(tables.BadList, reading.WhichEncoding):
        found = read(data)
        assert found.names or found.questions
        for name in found.names:
            assert 0 < len(name) <= tables.LONGEST_NAME
            assert name == " ".join(name.split())


@quick
@given(st.lists(st.text("béЖ芳م", min_size=2, max_size=9), min_size=1), st.sampled_from(",;\t"))
def test_names_in_any_script_come_back_whole(names, mark):
    text = f"ID{mark}Name\n" + "".join(f"{at}{mark}{name}\n" for at, name in enumerate(names))
    assert sure(text) == names
