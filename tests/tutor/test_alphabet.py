import random

from django.urls import reverse

from tests.school import class_of
from tutor.accounts import alphabet, enrolment
from tutor.accounts.models import Class

IN_ORDER = [
    *("Ægir", "Álvaro", "Ana Lee", "Anabel", "de la Cruz", "Emil", "Emile", "Émile", "Eva"),
    *("Łucja", "Luis", "Øyvind", "Pat", "zack", "Zoe", "Ωμέγα", "Ёжик", "Жанна", "王芳"),
]
SHUFFLED = random.Random(1).sample(IN_ORDER, len(IN_ORDER))


def test_the_database_and_python_put_names_in_one_order(instructor):
    robins = class_of(instructor)
    enrolment.add_names(robins, SHUFFLED)
    assert [learner.name for learner in robins.learners.all()] == IN_ORDER
    assert sorted(SHUFFLED, key=alphabet.key) == IN_ORDER


def test_every_page_that_lists_names_has_emile_before_zoe(client, instructor):
    robins = class_of(instructor)
    enrolment.add_names(robins, ["Zoe", "Émile"])
    for name in ("Zoe's", "Émile's"):
        enrolment.create_class(Class(name=name), instructor=instructor)
    client.force_login(instructor)
    of_class = ["accounts:class", "accounts:cards", "reports:class", "privacy:class"]
    urls = [reverse(name, args=[robins.pk]) for name in of_class]
    for url in [*urls, reverse("accounts:learners"), reverse("accounts:classes")]:
        page = client.get(url).text
        assert page.index("Émile") < page.index("Zoe"), url
