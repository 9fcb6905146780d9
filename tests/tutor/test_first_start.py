import pytest
from django.core.management import call_command
from django.urls import reverse

from tutor.accounts import invitations
from tutor.accounts.models import User

pytestmark = pytest.mark.django_db


def join(client, token, username):
    form = {"name": "T", "username": username, "password1": "walrus-42", "password2": "walrus-42"}
    return client.post(reverse("accounts:join", args=[token]), form).status_code


def test_only_the_latest_link_works_and_only_once(client):
    stale, token = invitations.invite_first_account(), invitations.invite_first_account()
    assert [join(client, stale, "a"), join(client, token, "Tess"), join(client, token, "b")] == [
        404,
        302,
        404,
    ]
    assert list(User.objects.values_list("username", "role")) == [("tess", "instructor")]
    assert invitations.invite_first_account() is None


def test_migrations_describe_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
