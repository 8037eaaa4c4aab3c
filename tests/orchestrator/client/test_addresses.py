"""The classification is tested as pure functions. What is dialled is a loopback server, or a mock."""

import datetime as dt
import socket
import ssl
from ipaddress import ip_address

import httpx2
import pytest
import respx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from orchestrator.client import EntityError
from orchestrator.client.transports.address_guard import check_url, is_public
from orchestrator.client.transports.sockets import shared_ssl_context
from orchestrator.records.entity import Entity
from tests.orchestrator.client.conftest import failure
from tests.support.stage import staged

INSIDE = """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 192.0.0.192 198.18.0.1
224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 fe80::1 fd00:ec2::254 fec0::1 ff02::1 2001:db8::1 2001::1
::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1::"""


@pytest.mark.parametrize("address", INSIDE.split())
def test_private_and_reserved_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"])
def test_ordinary_addresses_are_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "url",
    [
        "http://shop.example/mcp",
        "https://me:secret@shop.example/mcp",
        "https://LOCALHOST./mcp",
        "https://app.localhost/mcp",
        "https://db.internal/mcp",
        "https://intranet/mcp",
        "https://127.1/mcp",
        "https://0x7f000001/mcp",
        "https://2130706433/mcp",
        "https://[::ffff:10.0.0.1]/mcp",
    ],
)
def test_a_refused_address_names_the_setting_that_would_allow_it(url):
    with pytest.raises(EntityError, match="GTA7_ALLOW_PRIVATE") as caught:
        check_url(url, allow_private=False)
    assert "secret" not in str(caught.value)
    assert check_url(url, allow_private=True) == httpx2.URL(url)


@pytest.mark.parametrize(
    "url",
    ["", "shop.example/mcp", "file:///etc/hosts", "https://", "https://a.example:99999", "https://[::", "https://a\n"],
)
def test_what_is_not_a_web_address_is_refused_in_every_mode(url):
    with pytest.raises(EntityError, match="not a web address"):
        check_url(url, allow_private=True)


@pytest.fixture
def lookups(monkeypatch):
    """Names resolve to loopback, but for those that start with `missing`."""

    def resolve(host, *_, **__):
        asked.append(host)
        if host.startswith("missing"):
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", 0))]

    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return asked


def shop(endpoint):
    return Entity(id="shop", name="Shop", endpoint=endpoint)


async def test_a_public_name_that_leads_inside_is_not_dialled(stage, connect, lookups):
    error = await failure(connect(allow_private=False).tools(shop(f"https://shop.example:{stage.port}/mcp")))
    assert error.code == "address_not_allowed"
    assert stage.connections == []


async def test_a_name_that_does_not_resolve_is_named(client, lookups):
    assert "missing.example was not found" in str(await failure(client.tools(shop("https://missing.example/mcp"))))


@respx.mock
async def test_a_redirect_is_judged_again(stage, connect):
    inside = stage.add()
    respx.post("https://shop.example/mcp").respond(307, headers={"location": inside.endpoint})
    error = await failure(connect(allow_private=False).tools(shop("https://shop.example/mcp")))
    assert error.code == "address_not_allowed"
    assert len(respx.calls) == 1


@respx.mock
async def test_a_redirect_from_behind_a_proxy_stays_on_https(connect):
    respx.post("https://shop.example/mcp").respond(307, headers={"location": "http://shop.example/mcp/"})
    slashed = respx.post("https://shop.example/mcp/").respond(401)
    await failure(connect(allow_private=False).tools(shop("https://shop.example/mcp")))
    assert slashed.called


@pytest.fixture
def certificate(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "shop.example")])
    now, day = dt.datetime.now(dt.UTC), dt.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("shop.example")]), False).sign(
        key, hashes.SHA256()
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "shop.pem").write_bytes(signed.public_bytes(pem) + private)
    shared_ssl_context.cache_clear()
    yield path
    shared_ssl_context.cache_clear()


async def test_https_dials_the_address_resolved_and_verifies_the_name(connect, lookups, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    async with staged(tls) as stage:
        endpoint = stage.add().endpoint
        assert await connect().tools(shop(endpoint.replace("http://127.0.0.1", "https://shop.example")))
        assert lookups == ["shop.example"]
        error = await failure(connect().tools(shop(endpoint.replace("http://127.0.0.1", "https://other.example"))))
    assert "certificate is not trusted" in str(error)
