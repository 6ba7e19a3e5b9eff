"""The addresses by which others can reach this machine, found without connecting to anything."""

import socket
from ipaddress import ip_address

import psutil  # type: ignore[import-untyped, unused-ignore]

EVERYWHERE = ("", "0.0.0.0", "::")
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg")


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "", "lab.example")]
    [True, True, False, False, False]
    """
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def own_addresses() -> list[str]:
    """The IPv4 address of each network that is up. Those of containers and VPNs come last."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    ranked = sorted(found, key=lambda item: (item[0], item[1].is_link_local))
    return [str(address) for _, address in ranked if not address.is_loopback]


def url(host: str, port: int) -> str:
    """
    >>> url("::1", 8501)
    'http://[::1]:8501'
    """
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def student_urls(host: str, port: int) -> list[str]:
    """Where a server that listens on `host` is found from other machines, the likeliest first."""
    hosts = own_addresses() if host in EVERYWHERE else [host]
    return [url(each, port) for each in hosts if not is_loopback(each)]
