"""Settings, read from LIPTUTOR_* environment variables. See docs/administrator/settings.md."""

import os
from pathlib import Path

import environ
import platformdirs
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from tutor.server import backends, data_folder, time_zone

env = environ.Env()
env.prefix = "LIPTUTOR_"


def positive(name: str, default: int) -> int:
    value = env.str(name, default=str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"LIPTUTOR_{name} must be a whole number, 1 or more.")
    return int(value)


PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel holds templates/, static/ and fixtures/ inside the package; a checkout, beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = (
    Path(env.str("DATA", default="") or platformdirs.user_data_dir("lip-tutor", appauthor=False))
    .expanduser()
    .resolve()
)

_own_key = data_folder.prepare(DATA_DIR)
SECRET_KEY = backends.secret_key(env) or _own_key
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("HOSTS", default=[])]
PROXIES = env.list("PROXIES", default=["127.0.0.1", "::1"])

ANALYSIS_WORKERS = positive("WORKERS", min(os.cpu_count() or 1, 2))
TAKES_PER_WORKER = positive("TAKES_PER_WORKER", 10)
MAX_ATTEMPT_BYTES = positive("MAX_ATTEMPT_MB", 100) * 2**20
MAX_UPLOAD_BYTES = positive("MAX_UPLOAD_MB", 1000) * 2**20
MAX_LESSON_BYTES = positive("MAX_LESSON_MB", 2000) * 2**20
MAX_MESSAGE_BYTES = 2**20
VIDEO_RETENTION_DAYS = positive("VIDEO_DAYS", 30)
RECORD_RETENTION_DAYS = positive("RECORD_DAYS", 730)

INSTALLED_APPS = [
    "tutor",
    "tutor.accounts",
    "tutor.curriculum",
    "tutor.practice",
    "tutor.goals",
    "tutor.reports",
    "tutor.privacy",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "csp",
    "huey.contrib.djhuey",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "tutor.security.headers.PrivatePages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tutor.accounts.languages.ChooseLanguage",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tutor.server.sending_twice.OnlyOnce",
]
ROOT_URLCONF = "tutor.urls"
ASGI_APPLICATION = "tutor.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tutor.media.kinds.for_pages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "tutor.sqlite3",
        "OPTIONS": {
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
            ),
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
if _postgresql := backends.postgresql(env, connections=positive("DATABASE_CONNECTIONS", 20)):
    DATABASES = {"default": _postgresql}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
HUEY = {
    "name": "lip-tutor",
    "results": False,
    "immediate": False,
    "consumer": {"workers": 1, "worker_type": "thread", "max_delay": 0.5},
}
if REDIS_URL := backends.redis_url(env):
    HUEY |= backends.redis_queue(REDIS_URL)
else:
    HUEY |= {
        "huey_class": "tutor.server.queues.SqliteQueue",
        "filename": str(DATA_DIR / "jobs.sqlite3"),
    }

# No URL maps to MEDIA_ROOT: files leave only through views that check access.
MEDIA_ROOT = DATA_DIR / "media"
STORAGES = {
    "default": backends.s3(env) or {"BACKEND": "tutor.media.disk.DiskStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
FIXTURE_DIRS = [ASSETS_DIR / "fixtures"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "accounts:sign_in"
CSRF_FAILURE_VIEW = "tutor.views.stale_form"
# `liptutor serve` eases the first three while it answers only this computer: security/transport.py.
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
SECURE_REDIRECT_EXEMPT = [r"^health/$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_AGE = 12 * 3600  # at the most: accounts/sessions.py
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "blob:"],
        "media-src": [SELF, "blob:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Spanish")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
FORMAT_MODULE_PATH = "tutor.accounts.formats"
TIME_ZONE = time_zone.choose(env.str("TIME_ZONE", default="").strip())
USE_TZ = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refused request's path can hold a one-time link, so only server errors are logged.
    "loggers": {"django.request": {"level": "ERROR"}, "tutor.audit": {"level": "INFO"}},
}
