import socket
import ssl
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from starlette.responses import PlainTextResponse

from closeup.api.phone import Phone, certificate_for, interfaces, lan_address
from closeup.domain import Invalid
from closeup.settings import Settings
from tests.support.server import Installation

HERE, NOW = ip_address("192.168.1.20"), datetime(2030, 5, 1, tzinfo=UTC)


def test_the_wifi_is_preferred_to_containers_tunnels_and_public_addresses():
    others = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("virbr0", "192.168.122.1"), ("eth0", "44.1.2.3")]
    assert lan_address([*others, ("utun3", "10.8.0.2"), ("en0", "172.20.10.2")]) == "172.20.10.2"
    assert lan_address([*others, ("eth1", "10.0.0.4"), ("wlan0", "192.168.1.20")]) == "192.168.1.20"
    with pytest.raises(Invalid, match="--phone-host"):
        lan_address(others)


def test_the_machines_own_interfaces_are_read():
    assert "127.0.0.1" in [address for _, address in interfaces()]


def test_the_authority_is_bound_to_one_address_and_its_key_is_kept_nowhere(tmp_path):
    file = certificate_for(HERE, tmp_path, NOW)
    own, authority = x509.load_pem_x509_certificates(file.read_bytes())
    bounds = authority.extensions.get_extension_for_class(x509.NameConstraints)
    assert bounds.critical
    assert bounds.value.permitted_subtrees == [x509.IPAddress(ip_network(HERE)), x509.DNSName("invalid")]
    assert not own.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert (list(tmp_path.iterdir()), file.read_text().count("BEGIN PRIVATE KEY")) == ([file], 1)
    assert load_pem_private_key(file.read_bytes(), None).public_key() == own.public_key() != authority.public_key()
    assert file.stat().st_mode & 0o077 == 0


def test_a_certificate_is_kept_until_it_is_nearly_over_or_damaged(tmp_path):
    file = certificate_for(HERE, tmp_path, NOW)
    first = file.read_bytes()
    certificate_for(HERE + 1, tmp_path, NOW)
    assert certificate_for(HERE, tmp_path, NOW + timedelta(days=80)).read_bytes() == first
    assert certificate_for(HERE, tmp_path, NOW + timedelta(days=85)).read_bytes() != first
    file.write_bytes(first[:-700])
    assert len(x509.load_pem_x509_certificates(certificate_for(HERE, tmp_path, NOW).read_bytes())) == 2


async def test_a_phone_that_trusts_the_download_reaches_the_app(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        phone = Phone(listening, tmp_path)
        async with phone.serving(PlainTextResponse("the app"), Settings()):
            async with httpx.AsyncClient(verify=False, trust_env=False) as wary:
                download = await wary.get(f"{phone.url}/closeup.crt")
            trust = ssl.create_default_context(cadata=download.content)
            trust.verify_flags |= ssl.VERIFY_X509_STRICT
            async with httpx.AsyncClient(verify=trust, trust_env=False) as trusting:
                assert (await trusting.get(f"{phone.url}/app")).text == "the app"
    assert f"{phone.url}/app" in phone.instructions()
    assert "█" in phone.instructions()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_one_flag_serves_phones_beside_the_plain_address_and_both_stop_together(tmp_path):
    with Installation(tmp_path, "--phone-host", "127.0.0.2") as server:
        url = f"https://127.0.0.2:{server.port}"
        trust = ssl.create_default_context(cafile=tmp_path / "data/phone/127.0.0.2.pem")
        assert httpx.get(f"{url}/v1/status", verify=trust, trust_env=False).json()["public_url"] == url
        server.process.terminate()
        server.process.wait(20)
    assert f"{url}/closeup.crt" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()
