"""How `liptutor serve` is reached: on this computer, by its own HTTPS, or behind a proxy.

The settings are those for HTTPS. They are eased only while no one else can be answered.
"""

import io
import ipaddress
import re
import socket
import ssl
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import segno
from cryptography import x509
from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse
from django.utils.translation import gettext as _

from tutor.security import certificates

THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"]
EVERY_ADDRESS = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Transport:
    hosts: list[str]  # the first is the one to give people
    tls: dict[str, Any] = field(default_factory=dict)  # for uvicorn
    is_generated: bool = False
    is_proxied: bool = False
    left_out: list[str] = field(default_factory=list)

    def address(self, port: int, index: int = 0) -> str:
        host = self.hosts[index]
        if self.is_proxied:
            return f"https://{host}"
        return f"{'https' if self.tls else 'http'}://{_bracketed(host)}:{port}"

    def directions(self, port: int) -> list[str]:
        """What to print for whoever sets up the tablets."""
        if self.is_proxied:
            return [
                _("LIPTUTOR_HOSTS is set, so port %d expects an HTTPS proxy. Or use --https.")
                % port
            ]
        if not self.tls:
            return [_("For tablets and other computers, start it with --https.")]
        lines = [_qr(self.address(port) + "/")]
        others = [self.address(port, index) for index in range(1, len(self.hosts))]
        if others:
            lines.append(_("Other addresses: %s") % ", ".join(others))
        if self.left_out:
            lines.append(_not_covered(self.left_out))
        if self.is_generated and (authority := certificates.authority()):
            link = self.address(port) + reverse("certificate")
            lines += [
                _("To trust this server, once on each device:"),
                _("  1. Open %s and go past the warning. A certificate is saved.") % link,
                _("  2. iPad: Settings > Profile Downloaded > Install. Then turn it on under"),
                _("     General > About > Certificate Trust Settings."),
                _("     Android: in Settings, search for 'CA certificate' and choose the file."),
                _("     Others: import it as a trusted root authority."),
                _("     For a console that asks for PEM, such as Google's: %s")
                % (self.address(port) + reverse("certificate_pem")),
                _("  3. Check its SHA-256 fingerprint: %s") % certificates.fingerprint(authority),
            ]
        return lines


def plain(host: str) -> Transport:
    if set(settings.ALLOWED_HOSTS) - set(THIS_COMPUTER):
        return Transport(_named_hosts() or ["localhost"], is_proxied=True)
    settings.SECURE_SSL_REDIRECT = False
    settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = False  # Safari would drop them
    settings.SECURE_HSTS_SECONDS = 0
    return Transport(["localhost" if host in (*EVERY_ADDRESS, "127.0.0.1", "::1") else host])


def generated(host: str, *, new_authority: bool = False) -> Transport:
    """An address that the authority does not cover, such as a VPN's, is left out."""
    asked = _named_hosts() + ([] if host in EVERY_ADDRESS else [host])
    found = list(dict.fromkeys(asked + (_own_hosts() if host in EVERY_ADDRESS else [])))
    authority = certificates.prepare_authority(found, anew=new_authority)
    hosts = [each for each in found if certificates.covers(authority, each)]
    if refused := [each for each in asked if each not in hosts]:
        raise CommandError(_not_covered(refused))
    file = certificates.issue(list(dict.fromkeys(hosts + THIS_COMPUTER)))
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *map(_bracketed, hosts)]
    # With HSTS a browser offers no way past its warning to fetch a renewed authority.
    settings.SECURE_HSTS_SECONDS = 0
    left_out = [each for each in found if each not in hosts]
    return Transport(hosts, {"ssl_certfile": file}, is_generated=True, left_out=left_out)


def schools_own(certificate: Path, key: Path | None) -> Transport:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        covered = certificates.hosts_of(certificate)
    except (OSError, ValueError, x509.ExtensionNotFound) as error:
        raise CommandError(
            _(
                "Cannot use %(file)s. Give a PEM certificate that names this server, and with "
                "--key its private key, which must have no passphrase. (%(error)s)"
            )
            % {"file": certificate, "error": error}
        ) from error
    hosts = _named_hosts() or [host for host in covered if "*" not in host]
    if not hosts:
        raise CommandError(_("Set LIPTUTOR_HOSTS to the name that this server goes by."))
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *map(_bracketed, hosts)]
    return Transport(hosts, {"ssl_certfile": certificate, "ssl_keyfile": key})


def _not_covered(hosts: list[str]) -> str:
    return _(
        "The authority that devices trust does not cover %s. To serve that, start once with "
        "--new-authority. Every device must then trust this server again."
    ) % ", ".join(hosts)


def _named_hosts() -> list[str]:
    named = [host.lstrip(".") for host in settings.ALLOWED_HOSTS if host != "*"]
    return [host for host in named if host not in THIS_COMPUTER]


def _own_hosts() -> list[str]:
    """This computer's addresses, the likeliest to be the school's network first, then its name."""
    states = psutil.net_if_stats()
    found = [
        (not re.match(r"wl|wi-?fi|en|eth", name.lower()), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
    addresses = [str(a) for _rank, a in sorted(found) if not (a.is_loopback or a.is_link_local)]
    name = socket.gethostname().split(".")[0].lower()
    local_name = [f"{name}.local"] if addresses and re.fullmatch(r"[a-z0-9-]+", name) else []
    return [*addresses, *local_name, "localhost"]


def _bracketed(host: str) -> str:
    return f"[{host.strip('[]')}]" if ":" in host else host


def _qr(link: str) -> str:
    drawn = io.StringIO()
    has_blocks = "utf" in (sys.stdout.encoding or "").lower()
    segno.make_qr(link).terminal(drawn, compact=has_blocks)
    return drawn.getvalue()
