import ssl
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError
from django.core.management import CommandError
from django.urls import reverse

from tests.security.visitor import Visitor, liptutor
from tests.server import serve
from tutor.security import certificates, transport


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.ALLOWED_HOSTS = ["localhost"]  # so that what a test changes is put back
    settings.SECURE_HSTS_SECONDS = settings.SECURE_HSTS_SECONDS


def verify(file, name):
    verifier = PolicyBuilder().store(Store([certificates.authority()])).build_server_verifier(name)
    return verifier.verify(x509.load_pem_x509_certificate(file.read_bytes()), [])


def test_the_deployment_checks_are_clean(tmp_path):
    done = liptutor(tmp_path, "check", "--deploy")
    assert "no issues (0 silenced)" in done.stdout, done.stderr


def test_one_option_gives_https_that_a_device_can_be_told_to_trust(tmp_path):
    with serve(tmp_path, options=["--https", "--host", "127.0.0.1"]) as server:
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            Visitor(server).get("/")
        offered = httpx.get(server.url + "/lip-tutor.crt", verify=False, trust_env=False).content
        fingerprint = certificates.fingerprint(x509.load_der_x509_certificate(offered))
        for printed in (
            fingerprint,
            server.url + "/lip-tutor.crt",
            transport._qr(server.url + "/"),
        ):
            assert printed in server.printed
        visitor = Visitor(server, ssl.create_default_context(cadata=offered))
        cookies = visitor.join().headers.get_list("Set-Cookie")
        assert cookies and all("Secure" in cookie for cookie in cookies)
        with visitor.socket() as socket:
            socket.send("{}")
            assert "bad_message" in socket.recv(60)


def test_the_schools_own_certificate_is_served(tmp_path):
    file = certificates.issue(["localhost"])
    trusted = ssl.create_default_context(cafile=certificates.authority_file())
    options = ["--certificate", str(file), "--host", "127.0.0.1"]
    with serve(tmp_path / "data", options=options) as server:
        reply = Visitor(server, trusted).get("/sign-in/")
        assert (
            reply.status_code == 200
            and "max-age=31536000" in reply.headers["Strict-Transport-Security"]
        )


def test_a_bad_certificate_gets_a_message(tmp_path):
    (tmp_path / "notes.txt").write_text("not a certificate")
    done = liptutor(tmp_path, "serve", "--certificate", tmp_path / "notes.txt")
    assert "Give a PEM certificate" in done.stderr and "Traceback" not in done.stderr


def test_a_new_local_address_needs_no_new_trust():
    certificates.issue(["192.168.1.20", "laptop.local"])
    trusted = certificates.authority()
    file = certificates.issue(["10.0.0.7", "other.local"])
    assert certificates.authority() == trusted and verify(file, x509.DNSName("other.local"))
    assert file.stat().st_mode & 0o077 == certificates.authority_file().stat().st_mode & 0o077 == 0


def test_a_vpn_address_needs_no_new_trust(monkeypatch):
    monkeypatch.setattr(transport, "_own_hosts", lambda: ["192.168.1.20"])
    transport.generated("0.0.0.0")
    trusted = certificates.authority()
    monkeypatch.setattr(transport, "_own_hosts", lambda: ["100.64.0.7", "192.168.1.20"])
    way = transport.generated("0.0.0.0")
    assert certificates.authority() == trusted and way.address(8000) == "https://192.168.1.20:8000"
    assert verify(way.tls["ssl_certfile"], x509.IPAddress(ip_address("192.168.1.20")))
    assert any("100.64.0.7" in line and "--new-authority" in line for line in way.directions(8000))


def test_a_new_name_replaces_the_authority_only_when_that_is_asked_for(settings):
    transport.generated("127.0.0.1")
    trusted = certificates.authority()
    settings.ALLOWED_HOSTS = ["lips.school.test"]
    with pytest.raises(CommandError, match=r"lips\.school\.test.*--new-authority"):
        transport.generated("127.0.0.1")
    assert certificates.authority() == trusted
    way = transport.generated("127.0.0.1", new_authority=True)
    assert verify(way.tls["ssl_certfile"], x509.DNSName("lips.school.test"))


def test_the_certificate_is_served_in_both_forms_without_its_key(client, db):
    certificates.issue(["localhost"])
    der, pem = (
        client.get(f"/lip-tutor.{suffix}", HTTP_HOST="localhost").content
        for suffix in ("crt", "pem")
    )
    assert x509.load_pem_x509_certificates(pem) == [x509.load_der_x509_certificate(der)]
    assert pem.count(b"BEGIN") == 1


def test_the_authority_cannot_vouch_for_other_sites():
    certificates.issue(["laptop.local"])
    with pytest.raises(VerificationError, match="constraint"):
        verify(certificates.issue(["bank.test"]), x509.DNSName("bank.test"))


def test_other_computers_are_never_answered_over_plain_http(client, db, settings):
    settings.ALLOWED_HOSTS, settings.SECURE_SSL_REDIRECT = ["localhost", "lips.school.test"], True
    assert transport.plain("0.0.0.0").address(8000) == "https://lips.school.test"
    reply = client.get(reverse("accounts:sign_in"), headers={"Host": "lips.school.test"})
    assert reply.url == "https://lips.school.test/sign-in/" and settings.SESSION_COOKIE_SECURE
