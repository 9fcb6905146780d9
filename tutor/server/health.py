"""Can this process reach its database, its queue and its files?"""

import logging
import os
from collections.abc import Callable
from concurrent import futures

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from huey.contrib.djhuey import HUEY

from tutor.media import space

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 10  # after which a probe counts as failing; a guess


def _database() -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    finally:
        connection.close()


def _queue() -> None:
    HUEY.pending_count()


def _files() -> None:
    if not os.access(settings.FILE_UPLOAD_TEMP_DIR, os.W_OK):
        raise PermissionError(f"Cannot write to {settings.FILE_UPLOAD_TEMP_DIR}")
    if check_bucket := getattr(default_storage, "check", None):
        check_bucket()


PROBES: dict[str, Callable[[], None]] = {"database": _database, "queue": _queue, "files": _files}
# A thread each, so that a service that hangs holds up neither the reply nor the other probes.
_threads = {name: futures.ThreadPoolExecutor(1) for name in PROBES}


def require() -> None:
    """Stop a command before it starts on a service that does not answer."""
    for name, probe in PROBES.items():
        try:
            probe()
        except Exception as error:
            if space.ran_out(error):  # no service is to blame, and `liptutor` says so
                raise
            raise CommandError(f"Cannot reach the {name}: {error}") from error


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Open to anyone, so the cause of a failure goes only to the log."""
    probes = {name: _threads[name].submit(probe) for name, probe in PROBES.items()}
    futures.wait(probes.values(), PATIENCE_SECONDS)
    states = {name: _state(name, probe) for name, probe in probes.items()}
    return JsonResponse(states, status=503 if "failing" in states.values() else 200)


def _state(name: str, probe: futures.Future[None]) -> str:
    try:
        probe.result(timeout=0)
    except Exception as error:
        probe.cancel()
        logger.warning("Health check of the %s failed: %r", name, error)
        return "failing"
    return "ok"
