"""The listening socket, and the URL that leads to it."""

import errno
import ipaddress
import socket

from farpane.config import Config
from farpane.refusal import Refusal

# Bridges that lead to containers and virtual machines, and not to a phone.
_INWARD = ("docker", "br-", "veth", "virbr", "vmnet", "bridge", "podman", "lxc", "lxd", "cni")


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family, dualstack_ipv6=address[0] == "::")
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, port, error) from error
    # Accepted sockets inherit this. Without it a notification can wait 40 ms for the previous one's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def base_url(config: Config, listener: socket.socket) -> str:
    """The best URL to give a phone."""
    if config.public_url:
        return config.public_url.rstrip("/")
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        address = _lan_address()
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _lan_address() -> str:
    import psutil

    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    addresses = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and not name.startswith(_INWARD) and entry.family == socket.AF_INET
    ]
    # Home routers mostly hand out 192.168.x.x; a VPN is more often in the other private ranges.
    best = min(
        addresses,
        key=lambda a: (a.is_loopback, a.is_link_local, not a.is_private, not str(a).startswith("192.168.")),
        default="127.0.0.1",
    )
    return str(best)


def _cannot_listen(host: str, port: int, error: Exception) -> Refusal:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return Refusal("port_busy", f"Port {port} is already in use. Choose another with --port.")
        case errno.EACCES:
            return Refusal("port_denied", f"Port {port} needs privileges. Choose one above 1023 with --port.")
    return Refusal("bad_address", f"{host!r} is not an address of this machine. Choose another with --host.")
