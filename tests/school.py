from bs4 import BeautifulSoup
from django.urls import reverse

from tutor.accounts import enrolment
from tutor.accounts.models import Class


def class_of(instructor):
    """The instructor's oldest class, made on first need."""
    oldest = instructor.taught_classes.order_by("created_at").first()
    return oldest or enrolment.create_class(Class(name="Robins"), instructor=instructor)


def agree(learner):
    """A parent agrees to video and sound."""
    for purpose in ("recording", "microphone"):
        learner.consents.create(purpose=purpose, given_by="A parent")


def send_list(client, page, **changes):
    """Send the form of a class list's page as a browser would, with these changes."""
    form = BeautifulSoup(page.text, "html.parser").select_one("main form")
    values = {}
    for field in form.select("input[name], select"):
        if field.name == "select":
            values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            values.setdefault(field["name"], []).append(field.get("value", "on"))
    return client.post(form["action"], values | changes, follow=True)


def paste_names(client, school_class, names, **changes):
    table = client.post(reverse("accounts:add_names", args=[school_class.pk]), {"names": names})
    return send_list(client, table, add="", **changes)
