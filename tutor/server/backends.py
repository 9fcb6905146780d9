"""The settings that put the database, the queue and the files on other machines."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

Settings = dict[str, Any]

LEAST_KEY_LENGTH = 50  # as Django's own deployment check asks
CONNECT_SECONDS = 5  # a guess
S3_NAMES = ("S3_ENDPOINT", "S3_BUCKET", "S3_ACCESS_KEY", "S3_SECRET_KEY")


def secret_key(env: environ.Env) -> str:
    """The key that all machines share. Empty if the data folder's own will do."""
    key: str = env.str("SECRET_KEY", default="").strip()
    if (key or env.str("DATABASE_URL", default="")) and len(key) < LEAST_KEY_LENGTH:
        raise ImproperlyConfigured(
            f"LIPTUTOR_SECRET_KEY needs {LEAST_KEY_LENGTH} characters or more, the same on every "
            "machine. Use the text of the file secret-key in your data folder."
        )
    return key


def postgresql(env: environ.Env, *, connections: int) -> Settings | None:
    url = _url(env, "DATABASE_URL", "postgresql://USER:PASSWORD@HOST/NAME", "postgres")
    if not url:
        return None
    _require("DATABASE_URL", "psycopg", "psycopg_pool")
    database: Settings = environ.Env.db_url_config(url)
    # When all the connections are in use, a request waits for one instead of failing.
    pool = {"min_size": 1, "max_size": connections, "timeout": 120}
    options = {"connect_timeout": CONNECT_SECONDS, **database.get("OPTIONS", {}), "pool": pool}
    return database | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}


def redis_url(env: environ.Env) -> str:
    url = _url(env, "REDIS_URL", "redis://:PASSWORD@HOST:6379/0", "rediss")
    if url:
        _require("REDIS_URL", "redis")
    return url


def redis_queue(url: str) -> Settings:
    return {"huey_class": "tutor.server.queues.RedisQueue", "url": url}


def s3(env: environ.Env) -> Settings | None:
    """The storage settings. All are required, or boto3 would ask the cloud's metadata address."""
    given = {name: env.str(name, default="") for name in S3_NAMES}
    if not any(given.values()):
        return None
    if missing := [f"LIPTUTOR_{name}" for name, value in given.items() if not value]:
        raise ImproperlyConfigured(f"S3 storage also needs {' and '.join(missing)}.")
    _require("S3_BUCKET", "storages", "boto3")
    options = {
        "endpoint_url": _url(env, "S3_ENDPOINT", "https://HOST", "http"),
        "bucket_name": given["S3_BUCKET"],
        "access_key": given["S3_ACCESS_KEY"],
        "secret_key": given["S3_SECRET_KEY"],
        "region_name": env.str("S3_REGION", default="us-east-1"),
    }
    return {"BACKEND": "tutor.media.bucket.BucketStorage", "OPTIONS": options}


def _url(env: environ.Env, name: str, form: str, other_scheme: str) -> str:
    url: str = env.str(name, default="")
    try:
        parts = urlsplit(url)
        fits = parts.scheme in (form.partition(":")[0], other_scheme) and parts.port != 0
        fits = fits and bool(parts.hostname)
    except ValueError:
        fits = False
    if url and not fits:  # the message leaves the value out, since it may hold a password
        raise ImproperlyConfigured(f"LIPTUTOR_{name} must look like {form}.")
    return url


def _require(name: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ImproperlyConfigured(
            f'LIPTUTOR_{name} needs the cluster extra. In a checkout: pip install ".[cluster]"'
        )
