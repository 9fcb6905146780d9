"""What ends a WebSocket that is open already."""

import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator

from tests.tutor.test_socket import exchange, take
from tutor.accounts import cards, enrolment
from tutor.asgi import application
from tutor.privacy import consents, erasure
from tutor.security import sockets

pytestmark = pytest.mark.django_db(transaction=True)


@async_to_sync
async def last_words(client, meanwhile=lambda: None, messages=()):
    cookie = client.cookies.output(attrs=[], header="", sep=";").encode()
    headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie)]
    scope = {"type": "websocket", "path": "/ws/practice/", "headers": headers}
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    assert (await socket.receive_output(60))["type"] == "websocket.accept"
    await sync_to_async(meanwhile)()
    for text in messages:
        await socket.send_input({"type": "websocket.receive", "text": text})
    refusal = json.loads((await socket.receive_output(60))["text"])
    assert (await socket.receive_output(60))["type"] == "websocket.close"
    await socket.send_input({"type": "websocket.disconnect", "code": 1008})
    await socket.wait(60)
    return refusal["code"]


@pytest.mark.parametrize("how", ["sign out", "revoke card", "archive", "erase"])
def test_a_silent_socket_is_closed_when_access_is_withdrawn(client, learner, how, monkeypatch):
    monkeypatch.setattr(sockets, "RECHECK_SECONDS", 0.05)
    client.force_login(learner)
    withdraw = {
        "sign out": client.logout,
        "revoke card": lambda: cards.reset_access(learner),
        "archive": lambda: enrolment.set_archived(learner, True),
        "erase": lambda: erasure.erase(learner),
    }[how]
    assert last_words(client, withdraw) == "signed_out"


def test_a_flood_of_messages_is_refused(client, learner):
    client.force_login(learner)
    assert last_words(client, messages=['{"type": "end"}'] * 2000) == "too_fast"


def test_no_take_is_accepted_once_consent_is_withdrawn(client, learner, reference):
    consents.withdraw(learner.consents.get(purpose="recording"))
    client.force_login(learner)
    assert exchange(client, take(reference, b"video"))["code"] == "no_consent"
