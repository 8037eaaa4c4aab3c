"""Judges addresses. Unless private ones are allowed, the city dials public https and nothing else.

`check_url` judges what is written; `check_resolved` judges the address about to be dialled, so a name that
points inside, now or after a change of DNS, is refused too. Nothing here touches the network.
"""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from orchestrator.client.errors import EntityError

LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Protocol assignments, which older Pythons call global, and Azure's address for its own host.
NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and not any(address in block for block in NOT_PUBLIC)
    embedded = address.ipv4_mapped or address.sixtofour
    if embedded:
        return is_public(embedded)
    if address in NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    return address in GLOBAL_UNICAST and address.is_global


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    """Returns the address that a host spells out, in any form a resolver would take (`127.1`, `0x7f000001`)."""
    try:
        return ip_address(host)
    except ValueError:
        try:
            return IPv4Address(socket.inet_aton(host))
        except (OSError, ValueError):
            return None


def check_url(text: str, *, allow_private: bool) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
        is_valid = url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 65536)
    except (httpx2.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise EntityError("invalid", "The endpoint is not a web address. Write it like https://example.com/mcp.")
    if allow_private:
        return url
    host = url.raw_host.decode().rstrip(".")
    address = literal_address(host)
    if address:
        check_resolved(host, address)
    elif "." not in host or host.endswith(LOCAL_SUFFIXES):
        raise _not_allowed(f"{host} is a name on a private network")
    if url.scheme != "https":
        raise _not_allowed("it is plain http")
    if url.userinfo:
        raise _not_allowed("it holds a user name or password")
    return url


def check_resolved(host: str, address: IPv4Address | IPv6Address) -> None:
    if not is_public(address):
        raise _not_allowed(f"{host} leads to a private or reserved address")


def _not_allowed(reason: str) -> EntityError:
    return EntityError(
        "address_not_allowed",
        f"The address is not allowed: {reason}. Use a public https address, "
        "or ask the keeper of a private city to set GTA7_ALLOW_PRIVATE=1.",
    )
