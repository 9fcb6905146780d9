"""The words that class lists are headed with, in small letters and without accents.

A word that is missing here costs the instructor a question. It must not cost a wrong name.
"""

import re

from tutor.accounts import alphabet


def words(text: str) -> list[str]:
    """ "givenName", "GIVEN_NAME" and "Given name" are the same two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|['\N{RIGHT SINGLE QUOTATION MARK}]s\b|\(s\)", " ", text)
    return re.findall(r"[^\W\d_]+|\d+", alphabet.plain(spaced))


def _set(text: str) -> frozenset[str]:
    return frozenset(alphabet.plain(text).split())


# Alone, these are the whole name. Beside a column of one part, they are the other part.
NAME = _set(
    "name names namen nombre nombres nom noms nome nomes nomi naam namn navn nama nimi név имя ім"
    " όνομα الاسم اسم שם 姓名 氏名 名前 이름 성명 фио"
)
GIVEN = _set(
    "forename forenames fname prénom prénoms vorname vornamen rufname voornaam roepnaam förnamn"
    " fornavn etunimi imię imiona jméno prenume ad adi 名"
)
FAMILY = _set(
    "surname surnames lname apellido apellidos nachname familienname zuname cognome sobrenome"
    " achternaam efternamn etternavn efternavn sukunimi nazwisko příjmení soyad soyadi фамилия"
    " прізвище επώνυμο 姓 성"
)
# These say which part the word "name" means.
OF_GIVEN = _set("first given christian pila próprio depan")
OF_FAMILY = _set("last family famille família belakang")
MORE_FAMILY = _set("second segundo materno 2")
BETWEEN = _set("tussenvoegsel tussenvoegsels voorvoegsel")
PREFERRED = _set("preferred chosen known usage usuel")
FILLER = _set(
    "full display legal official complete completo complet sortable sort primer paterno 1 list"
    " lista liste roster of the and as de del la du des l d s y e et und do da en i van der"
    " vollständiger lengkap in innen a"
)
LEARNER = _set(
    "student students pupil pupils learner learners child children childs kid kids participant"
    " participants client clients élève élèves étudiant étudiants enfant enfants apprenant alumno"
    " alumna alumnos alumnas alumnado estudiante estudiantes niño niña schüler schülerin schülers"
    " schülerinnen kind kindes kinder alunno alunna alunni studente aluno aluna alunos estudante"
    " leerling leerlingen elev elever oppilas uczeń ucznia žák öğrenci siswa murid ученик ученика"
    " учень الطالب 学生 學生 生徒 학생"
)
STAFF = _set(
    "teacher teachers staff instructor instructors tutor tutors aide assistant administrator admin"
    " proctor observer therapist principal parent parents guardian guardians carer carers mother"
    " father enseignant enseignante professeur profesor profesora profesores docente maestra lehrer"
    " lehrerin lehrkraft insegnante professor professora leraar"
)
RELATIVE = _set(
    "mother father mum mom dad parent guardian carer relative grandmother grandfather grandparent"
    " aunt uncle sibling brother sister mère père madre padre mutter vater mãe pai moeder vader"
)
OTHER_PERSON = (
    STAFF
    | RELATIVE
    | _set(
        "contact contacts emergency kin doctor gp relationship responsable responsables tuteur"
        " padres apoderado acudiente contacto eltern elternteil erziehungsberechtigte kontakt"
        " erziehungsberechtigter genitore responsável encarregado ouder ouders verzorger"
    )
)
TITLE = _set("mr mrs ms miss mx dr prof mme mlle sr sra srta herr frau")
SUBJECT = _set("subject subjects course courses cours matière asignatura materia fach kurs vak")
GROUP = SUBJECT | _set(
    "class classes section group school room homeroom form year grade term period lesson house"
    " register reg classe groupe école clase curso grupo grado escuela colegio klasse schule turma"
    " klas"
)
# In a row, any of these is more likely to be part of a title or a note than of someone's name.
NOT_IN_NAMES = (GROUP - {"house", "reg", "vak"}) | _set(
    "list lista liste roster notes test sample example students pupils learners boys girls primary"
    " elementary academy absent withdrawn unknown please élèves alumnos schüler"
)
IDENTITY = _set(
    "id sourcedid identifier upn uln admission adno email mail username user login dob birth"
    " birthday birthdate born naissance nacimiento geburtsdatum nascita nascimento geboortedatum"
    " matrícula matricule dni ine"
)
NUMBER = _set("number no nr num número n code")
ROLE = _set("role roles type category rôle rol rolle ruolo função position")
STATUS = _set("status enrolment enrollment statut estado")
GONE = _set("left leaver withdrawn inactive dropped transferred graduated tobedeleted baja")
SEX = _set("male female boy girl masculino femenino männlich weiblich garçon fille")
DETAIL = NUMBER | _set(
    "age gender sex sexe sexo geschlecht edad alter date phone telephone mobile address notes note"
    " comment comments score mark marks quiz middle initial initials title nickname language"
)
# The first word of what a report prints round its table.
FURNITURE = _set(
    "total totals subtotal count average averages median printed generated exported created report"
    " confidential copyright points date totale totaal totales gesamt summe anzahl moyenne effectif"
    " promedio imprimé impreso gedruckt"
)
# And these, with a number: alone they may be someone's name.
NUMBERED = _set("page página pagina seite")
SUFFIX = _set("jr sr ii iii iv")
YES, NO = _set("yes y true 1"), _set("no n false 0")
