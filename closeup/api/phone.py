"""Trying CloseUp from a phone on the same network: an address, a certificate for it, and a QR code.

A phone runs a service worker only under a certificate that it trusts, and trusts only an authority. An authority on
a phone could vouch for any site, so this one is bound to a single address, and its key is dropped, never written,
as soon as it has signed the server's certificate.
"""

import asyncio
import io
import os
import re
import socket
import ssl
from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

import ifaddr
import segno
import uvicorn
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID
from starlette.responses import Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp

from closeup.api.server import configure
from closeup.domain import Invalid
from closeup.settings import Settings

AUTHORITY_PATH = "/closeup.crt"
LASTS = timedelta(days=90)  # a trial's length; a phone that forgets to remove it then trusts nothing
RENEWED_WITHIN = timedelta(days=7)
SLOW_CLOCK = timedelta(days=1)
# The likeliest to be the Wi-Fi first: containers take their addresses from the last.
LOCAL_NETWORKS = [IPv4Network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = re.compile(r"docker|br-|bridge|virbr|veth|vmnet|vbox|lx[cd]br|cni|podman|u?tun|tap|wg|zt")


def interfaces() -> list[tuple[str, str]]:
    """The name and IPv4 address of each of this machine's interfaces. Nothing is sent to learn them."""
    return [(each.nice_name, ip.ip) for each in ifaddr.get_adapters() for ip in each.ips if isinstance(ip.ip, str)]


def lan_address(among: Iterable[tuple[str, str]]) -> str:
    real = [address for name, address in among if not _VIRTUAL.match(name)]
    for network in LOCAL_NETWORKS:
        for address in real:
            if IPv4Address(address) in network:
                return address
    raise Invalid("This machine is on no local network; join the phone's Wi-Fi, or give the address as --phone-host.")


class Phone:
    """The HTTPS side of a server, on a socket that is bound to the address that phones use."""

    def __init__(self, listening: socket.socket, data: Path) -> None:
        host, port = listening.getsockname()[:2]
        if listening.family != socket.AF_INET or IPv4Address(host).is_unspecified:
            raise Invalid("--phone-host must be one IPv4 address of this machine, such as 192.168.1.20.")
        self.url, self._socket = f"https://{host}:{port}", listening
        self._file = certificate_for(IPv4Address(host), data / "phone", datetime.now(UTC))
        self.authority = x509.load_pem_x509_certificates(self._file.read_bytes())[-1]

    def instructions(self) -> str:
        code = io.StringIO()
        segno.make_qr(f"{self.url}/app").terminal(code, compact=True)
        return (
            f"{code.getvalue()}\n"
            f"On a phone on this network, scan the code or open {self.url}/app\n"
            "Accept the browser's warning: location then works. For notifications, the phone has to trust\n"
            f"{self.url}{AUTHORITY_PATH}, which can vouch for this one address and nothing else.\n"
            "  Android: download it, then Settings > Security > Install a certificate > CA certificate.\n"
            "  iPhone: open it in Safari, install the profile in Settings, then switch it on in\n"
            "  General > About > Certificate Trust Settings.\n"
            f"Its SHA-256 fingerprint is {self.authority.fingerprint(hashes.SHA256()).hex(' ', 4).upper()}"
        )

    @asynccontextmanager
    async def serving(self, app: ASGIApp, settings: Settings) -> AsyncIterator[None]:
        download = Response(self.authority.public_bytes(Encoding.DER), media_type="application/x-x509-ca-cert")
        config = configure(Router([Route(AUTHORITY_PATH, download, methods=["GET"]), Mount("", app)]), settings)
        config.ssl_certfile = self._file
        server = _SecondServer(config)
        running = asyncio.create_task(server.serve([self._socket]))
        try:
            yield
        finally:
            server.should_exit = True
            await running


class _SecondServer(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Ctrl-C is for the main server to handle."""
        return nullcontext()


def certificate_for(address: IPv4Address, folder: Path, now: datetime) -> Path:
    """A file of the server's key, its certificate and the authority's. It is kept, so phones go on trusting it."""
    file = folder / f"{address}.pem"
    with suppress(FileNotFoundError, ValueError, ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file)
        kept, _ = x509.load_pem_x509_certificates(file.read_bytes())
        if kept.not_valid_before_utc <= now < kept.not_valid_after_utc - RENEWED_WITHIN:
            return file
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.write_bytes(_issue(address, now))
    return file


def _issue(address: IPv4Address, now: datetime) -> bytes:
    signer, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    # Phones tell authorities apart by name, so a renewed one needs another.
    issuer = _name(f"CloseUp trial at {address} ({os.urandom(3).hex()})")

    def sign(subject: x509.Name, own: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType) -> bytes:
        serial, start, end = x509.random_serial_number(), now - SLOW_CLOCK, now + LASTS
        builder = x509.CertificateBuilder(issuer, subject, own.public_key(), serial, start, end)
        builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(own.public_key()), False)
        builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False)
        for extension in extensions:
            plain = isinstance(extension, x509.SubjectAlternativeName | x509.ExtendedKeyUsage)
            builder = builder.add_extension(extension, critical=not plain)
        return builder.sign(signer, hashes.SHA256()).public_bytes(Encoding.PEM)

    # A kind of name that is not listed is not restricted, hence the host name that cannot exist.
    only = x509.NameConstraints([x509.IPAddress(IPv4Network(address)), x509.DNSName("invalid")], None)
    authority = sign(issuer, signer, x509.BasicConstraints(ca=True, path_length=0), _usage(authority=True), only)
    own = sign(
        _name("CloseUp trial"),
        key,
        x509.BasicConstraints(ca=False, path_length=None),
        _usage(authority=False),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.SubjectAlternativeName([x509.IPAddress(address)]),
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + own + authority


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])


def _usage(*, authority: bool) -> x509.KeyUsage:
    unused = ("content_commitment", "key_encipherment", "data_encipherment", "key_agreement", "crl_sign")
    off = dict.fromkeys((*unused, "encipher_only", "decipher_only"), False)
    return x509.KeyUsage(digital_signature=not authority, key_cert_sign=authority, **off)
