"""A certificate for a school that has none.

Tablets trust an authority once. It signs a new certificate at each start, so the server's address
may change. It is limited to local names, so its key cannot be used to pose as a public site.
Every tablet must trust a new authority again, so one is made only if asked for or near its end.
"""

import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from django.conf import settings

AUTHORITY_DAYS = 3650
SERVER_DAYS = 820  # Apple's devices refuse more than 825
LOCAL_NAMES = ["localhost", "local"]
LOCAL_NETWORKS = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "::1/128"]

Key = ec.EllipticCurvePrivateKey


def authority_file() -> Path:
    return Path(settings.DATA_DIR, "https", "authority.pem")


def authority() -> x509.Certificate | None:
    file = authority_file()
    return x509.load_pem_x509_certificate(file.read_bytes()) if file.exists() else None


def prepare_authority(hosts: list[str], *, anew: bool = False) -> x509.Certificate:
    """The authority in use. If one has to be made, it covers `hosts`."""
    issuer = None if anew else authority()
    if issuer and issuer.not_valid_after_utc > datetime.now(UTC) + timedelta(days=SERVER_DAYS):
        return issuer
    return _new_authority([_general_name(host) for host in hosts])


def covers(issuer: x509.Certificate, host: str) -> bool:
    limits = issuer.extensions.get_extension_for_class(x509.NameConstraints).value
    return _is_within(_general_name(host), limits.permitted_subtrees or [])


def issue(hosts: list[str]) -> Path:
    """A file with a key and a certificate for `hosts`, names and addresses that are covered."""
    names = [_general_name(host) for host in hosts]
    issuer = prepare_authority(hosts)
    issuer_key = serialization.load_pem_private_key(authority_file().read_bytes(), None)
    assert isinstance(issuer_key, Key)
    key = ec.generate_private_key(ec.SECP256R1())
    certificate = (
        _draft("Lip Tutor server", key, SERVER_DAYS, is_authority=False)
        .issuer_name(issuer.subject)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False
        )
        .sign(issuer_key, hashes.SHA256())
    )
    return _save(authority_file().with_name("server.pem"), key, certificate)


def fingerprint(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


def hosts_of(file: Path) -> list[str]:
    """The names and addresses that a school's own certificate is for."""
    extensions = x509.load_pem_x509_certificate(file.read_bytes()).extensions
    names = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return [str(name.value) for name in names if isinstance(name, x509.DNSName | x509.IPAddress)]


def _new_authority(names: list[x509.GeneralName]) -> x509.Certificate:
    permitted: list[x509.GeneralName] = [x509.DNSName(name) for name in LOCAL_NAMES]
    permitted += [x509.IPAddress(ipaddress.ip_network(network)) for network in LOCAL_NETWORKS]
    for name in names:
        if not _is_within(name, permitted):
            is_address = isinstance(name, x509.IPAddress)
            permitted.append(
                x509.IPAddress(ipaddress.ip_network(name.value)) if is_address else name
            )
    key = ec.generate_private_key(ec.SECP256R1())
    title = f"Lip Tutor {datetime.now(UTC):%Y-%m-%d %H:%M}"
    certificate = (
        _draft(title, key, AUTHORITY_DAYS, is_authority=True)
        .issuer_name(_named(title))
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    _save(authority_file(), key, certificate)
    return certificate


def _is_within(name: x509.GeneralName, permitted: list[x509.GeneralName]) -> bool:
    alike = [limit.value for limit in permitted if type(limit) is type(name)]
    if isinstance(name, x509.IPAddress):
        return any(name.value in network for network in alike)
    return any(f".{name.value}".endswith(f".{domain}") for domain in alike)


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode().lower())


def _named(title: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, title)])


def _draft(title: str, key: Key, days: int, *, is_authority: bool) -> x509.CertificateBuilder:
    start = datetime.now(UTC) - timedelta(days=2)  # tablets' clocks are often wrong
    usage = x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(_named(title))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=days))
        .add_extension(x509.BasicConstraints(is_authority, 0 if is_authority else None), True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    )


def _save(file: Path, key: Key, certificate: x509.Certificate) -> Path:
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.parent.mkdir(mode=0o700, exist_ok=True)
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_bytes(certificate.public_bytes(pem) + secret)
    return draft.replace(file)
