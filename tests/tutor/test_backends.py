import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.db import connection
from huey.contrib.djhuey import HUEY

from tests.settings import SERVICES
from tutor.server import backends, health, queues


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"DATABASE_URL": "postgresql://db.example/x"}, "LIPTUTOR_SECRET_KEY needs 50"),
        ({"SECRET_KEY": "short"}, "LIPTUTOR_SECRET_KEY needs 50"),
        ({"DATABASE_URL": "mysql://me:hush@db.example", "SECRET_KEY": "k" * 50}, "postgresql://"),
        ({"REDIS_URL": "redis://:hush@queue.example:port"}, "must look like redis://"),
        ({"S3_BUCKET": "b", "S3_ACCESS_KEY": "a"}, "S3_ENDPOINT and LIPTUTOR_S3_SECRET_KEY"),
        (dict.fromkeys(backends.S3_NAMES, "hush"), "S3_ENDPOINT must look like https://"),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not(monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(f"LIPTUTOR_{name}", value)
    env = environ.Env()
    env.prefix = "LIPTUTOR_"
    with pytest.raises(ImproperlyConfigured, match=message) as refusal:
        backends.secret_key(env)
        backends.postgresql(env, connections=1)
        backends.redis_url(env)
        backends.s3(env)
    assert "hush" not in str(refusal.value)


def test_health_names_what_fails_and_not_why(client, db, monkeypatch):
    def refused():
        raise ConnectionError("hush")

    assert client.get("/health/").status_code == 200
    monkeypatch.setitem(health.PROBES, "queue", refused)
    reply = client.get("/health/")
    assert reply.status_code == 503
    assert reply.json() == {"database": "ok", "queue": "failing", "files": "ok"}


@pytest.mark.skipif(not SERVICES, reason="needs the services: run scripts/test-services")
def test_these_tests_run_on_the_services(db):
    assert isinstance(HUEY, queues.RedisQueue)
    assert connection.vendor == "postgresql"
    assert default_storage.bucket_name == SERVICES["S3_BUCKET"]
