"""`liptutor serve`: the web server, the analysis workers and the job queue."""

import signal
import socket
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.urls import reverse

from tutor import analysis, tasks
from tutor.accounts import invitations
from tutor.analysis import api, speech_model
from tutor.curriculum import starters
from tutor.security import transport
from tutor.security.transport import Transport
from tutor.server import background, data_folder, health, start_up, tuning
from tutor.upkeep import leftovers, server_locks


class Command(BaseCommand):
    help = "Run Lip Tutor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="address to listen on; 127.0.0.1, or all with --https")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--https", action="store_true", help="serve the local network")
        parser.add_argument(
            "--new-authority",
            action="store_true",
            help="with --https: cover a new public name; every device must trust the server again",
        )
        parser.add_argument("--certificate", type=Path, help="the school's own; implies --https")
        parser.add_argument("--key", type=Path, help="its private key, if in a file of its own")
        parser.add_argument(
            "--no-worker", action="store_true", help="leave background jobs to `liptutor worker`"
        )

    def handle(self, *args: Any, host: str | None, port: int, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        host, way = _transport(host, options)
        leftovers.clear_scratch_at_start()
        data_folder.hold_spare_space(settings.DATA_DIR)
        tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)  # where Django holds a request's body
        with suppress(KeyboardInterrupt), _listen(host, port) as listener, server_locks.running():
            try:
                api.warm_up()
                with start_up.one_at_a_time():
                    health.require()
                    call_command("migrate", verbosity=0)
                    starters.load()
                if not options["no_worker"]:
                    tasks.resume()
                with nullcontext() if options["no_worker"] else background.job_process():
                    self.announce(way, listener.getsockname()[1])
                    _server(way).run(sockets=[listener])
            except analysis.Unusable as error:
                raise CommandError(error.detail) from error
            finally:
                api.stop()

    def announce(self, way: Transport, port: int) -> None:
        address = way.address(port)
        self.stdout.write("\n".join(way.directions(port)))
        self.stdout.write(f"Data folder: {settings.DATA_DIR}")
        self.stdout.write(f"Time zone: {settings.TIME_ZONE}")
        if not speech_model.is_here():
            self.stdout.write(
                f"The speech model is not in {speech_model.folder()}, so the sound of words "
                "is not judged. Run: liptutor fetch-models"
            )
        if not speech_model.voice_is_here():
            self.stdout.write(
                f"The synthetic voice is not in {speech_model.folder()}, so typed words are "
                "silent. Run: liptutor fetch-models"
            )
        if token := invitations.invite_first_account():
            link = address + reverse("accounts:join", args=[token])
            self.stdout.write(f"Create the first account (this link works once): {link}")
        self.stdout.write(f"Lip Tutor is running at {address}/ (Ctrl+C stops it)")
        self.stdout.flush()


def _transport(host: str | None, options: dict[str, Any]) -> tuple[str, Transport]:
    https, certificate, key = options["https"], options["certificate"], options["key"]
    if options["new_authority"] and (certificate or not https):
        raise CommandError("--new-authority goes with --https.")
    if key and not certificate:
        raise CommandError("--key goes with --certificate.")
    host = host or ("0.0.0.0" if https or certificate else "127.0.0.1")
    if certificate:
        return host, transport.schools_own(certificate, key)
    if https:
        return host, transport.generated(host, new_authority=options["new_authority"])
    return host, transport.plain(host)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
        # asyncio sets this only on its own sockets. Without it a second write waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}. Choose another with --port. ({error})"
        ) from error


def _server(way: Transport) -> uvicorn.Server:
    config = uvicorn.Config(
        "tutor.asgi:application",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=settings.MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # video is compressed already
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.PROXIES,
        timeout_graceful_shutdown=5,
        **way.tls,
    )
    config.load()
    tuning.apply()
    return uvicorn.Server(config)
