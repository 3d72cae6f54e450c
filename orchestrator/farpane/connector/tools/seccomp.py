"""A system call filter, for what namespaces leave open. Pure."""

import errno
import socket
import struct
from collections.abc import Sequence
from typing import NamedTuple


class Machine(NamedTuple):
    audit_arch: int
    socket: int
    socketpair: int
    keyring: tuple[int, ...]  # add_key, request_key, keyctl


MACHINES = {
    "x86_64": Machine(0xC000003E, 41, 53, (248, 249, 250)),
    "aarch64": Machine(0xC00000B7, 198, 199, (217, 218, 219)),
}
_IO_URING_SETUP = 425  # a ring can open sockets without the system call
_X32 = 0x40000000  # from here up, the same calls under other numbers
_NETLINK = 16

# Classic BPF, over struct seccomp_data.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _DENY = 0x7FFF0000, 0x00050000 | errno.EPERM


def program(machine: Machine, network: bool) -> bytes:
    """Abstract Unix sockets belong to the network namespace, so sharing that rules out Unix sockets."""
    families = [socket.AF_INET, socket.AF_INET6, _NETLINK, *([] if network else [socket.AF_UNIX])]
    # Unlike the other kinds, a pair of datagram sockets can send to any address.
    pairs = [socket.SOCK_STREAM, socket.SOCK_SEQPACKET, *([] if network else [socket.SOCK_DGRAM])]
    steps = [
        _step(_LOAD, _ARCH),
        _step(_IF_EQUAL, machine.audit_arch, skip_if_true=1),
        _step(_RETURN, _DENY),
        _step(_LOAD, _NUMBER),
        *_when(_IF_AT_LEAST, _X32, _step(_RETURN, _DENY)),
    ]
    for call in (*machine.keyring, _IO_URING_SETUP):
        steps += _when(_IF_EQUAL, call, _step(_RETURN, _DENY))
    steps += _when(_IF_EQUAL, machine.socket, _step(_LOAD, _FIRST_ARGUMENT), *_only(families))
    kind = _step(_LOAD, _SECOND_ARGUMENT), _step(_AND, 0xF)
    steps += _when(_IF_EQUAL, machine.socketpair, *kind, *_only(pairs))
    return b"".join([*steps, _step(_RETURN, _ALLOW)])


def _only(values: Sequence[int]) -> list[bytes]:
    allowed = (step for value in values for step in _when(_IF_EQUAL, value, _step(_RETURN, _ALLOW)))
    return [*allowed, _step(_RETURN, _DENY)]


def _when(test: int, value: int, *steps: bytes) -> list[bytes]:
    return [_step(test, value, skip_if_false=len(steps)), *steps]


def _step(code: int, value: int, *, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_true, skip_if_false, value)
