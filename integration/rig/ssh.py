"""A real sshd on loopback, which leads to other desks.

with Sshd() as sshd, Server(desk, sshd.env) as hub, Desk() as far, Server(far) as there:
    login = sshd.admit("desk", there)
    hub.cli("host", "add", "desk", login.destination)
    login.link.cut()
"""

import contextlib
import getpass
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from integration.rig.desk import Desk, kill_family
from integration.rig.proxy import Proxy
from integration.rig.server import FARPANE
from integration.rig.tls_proxy import free_port
from integration.rig.waiting import wait

SSH = shutil.which("ssh")
SSHD = Path(shutil.which("sshd") or "/usr/sbin/sshd").resolve()
LINUX = sys.platform == "linux"
USER, UID = "dev" if LINUX else getpass.getuser(), 1000


def write_script(path, body):
    """Whole or not at all, since a hub may run it at any moment."""
    draft = path.with_suffix(".draft")
    draft.write_text(f"#!/bin/sh\n{body}\n")
    draft.chmod(0o755)
    draft.replace(path)


def make_key(path):
    """Returns the public half."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return path.with_suffix(".pub").read_text().strip()


class Sshd:
    def __init__(self):
        self._closing = contextlib.ExitStack()
        self._desk = self._closing.enter_context(Desk())
        self.root, self.port = self._desk.root, None
        self.host_key = make_key(self.root / "host_key")
        self.authorized_keys = self.root / "authorized_keys"
        self.authorized_keys.touch()
        self._log = self.root / "sshd.log"
        # OpenSSH finds ~/.ssh through the password database, so a scratch HOME does not hide the real one.
        (self.root / "ssh_config").write_text(
            f"Include {self.root}/logins/*/ssh_config\nHost *\nProxyCommand false\n"
        )
        programs = self._desk.folder("bin")
        self.ssh = programs / "ssh"
        write_script(self.ssh, f'exec {shlex.quote(SSH)} -F {self.root}/ssh_config "$@"')
        self.env = {"PATH": f"{programs}:{self._desk.env['PATH']}"}

    def __enter__(self):
        try:
            # Another test may take a free port first.
            wait(self._listen, "sshd to listen", explain=self.log)
        except BaseException:
            self._closing.close()
            raise
        return self

    def __exit__(self, *exc):
        print(self.log(), file=sys.stderr)  # pytest shows it beside a failure
        self._closing.close()

    def log(self):
        return self._log.read_text(errors="replace")

    def admit(self, name, server):
        """Make the destination `name.test` lead to the account that runs `server`."""
        return Login(self, f"{name}.test", server, self._closing.enter_context(Proxy(self)))

    def _listen(self):
        self.port = free_port()
        (self.root / "sshd_config").write_text(self._config())
        with self._log.open("wb") as log:
            command = [SSHD, "-D", "-e", "-f", self.root / "sshd_config"]
            env = self._desk.env | (self._made_up_account() if LINUX else {})
            process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self._closing.callback(process.wait)
        self._closing.callback(lambda: process.poll() is None and kill_family(process.pid))
        wait(lambda: process.poll() is not None or "Server listening" in self.log(), "sshd", explain=self.log)
        assert process.poll() is None or "already in use" in self.log(), self.log()
        return process.poll() is None

    def _config(self):
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": self.root / "host_key",
            "AuthorizedKeysFile": self.authorized_keys,
            "AuthenticationMethods": "publickey",
            "KexAlgorithms": "curve25519-sha256",  # the default costs a tenth of a second a login
            "MaxStartups": 100,
            "PidFile": "none",
            "PermitUserRC": "no",
            "SetEnv": f"HOME={self._desk.home}",
            "StrictModes": "no",  # everybody may write in /tmp
        }
        # OpenSSH 9.8 and later run helpers, which an unpacked package keeps beside it, and shut out an
        # address whose logins fail.
        for setting, name in {"SshdSessionPath": "sshd-session", "SshdAuthPath": "sshd-auth"}.items():
            if (helper := SSHD.parents[1] / "lib/openssh" / name).exists():
                settings |= {setting: helper, "PerSourcePenalties": "no"}
        return "".join(f"{name} {value}\n" for name, value in settings.items())

    def _made_up_account(self):
        """Have sshd believe that it is an ordinary user, whose home is scratch.

        As root it wants a user and a folder of its own, and to change groups, which a user namespace forbids.
        """
        (self.root / "passwd").write_text(f"{USER}:x:{UID}:{UID}::{self._desk.home}:/bin/sh\n")
        (self.root / "group").write_text(f"{USER}:x:{UID}:\n")
        return {
            "LD_PRELOAD": "libuid_wrapper.so:libnss_wrapper.so",
            "NSS_WRAPPER_PASSWD": str(self.root / "passwd"),
            "NSS_WRAPPER_GROUP": str(self.root / "group"),
            "UID_WRAPPER": "1",
            **{f"UID_WRAPPER_INITIAL_{kind}{of}ID": str(UID) for kind in "RES" for of in "UG"},
        }


class Login:
    """One destination. `link` is the network on the way there: see Proxy's cut, stall, hang_up and mend."""

    def __init__(self, sshd, destination, server, link):
        self.destination, self.server, self.link = destination, server, link
        self.folder = sshd.root / "logins" / destination
        self.folder.mkdir(parents=True)
        self.key = self.folder / "key"
        self.known_hosts = self.folder / "known_hosts"
        self.known_hosts.write_text(f"{destination} {sshd.host_key}\n")
        self.farpane = self.folder / "farpane"
        self.farpane.symlink_to(FARPANE)
        self.profile("")
        self.go_through(link.server_address[1])
        with sshd.authorized_keys.open("a") as keys:
            keys.write(f'restrict,command="{self.folder}/shell" {make_key(self.key)}\n')

    def profile(self, script):
        """What the login shell runs there before the command, as it would a start-up file."""
        env = self.server.env | {"PATH": f"{self.folder}:{self.server.desk.env['PATH']}"}
        shell = shlex.join(
            ["env", "-i", *(f"{name}={value}" for name, value in env.items()), "/bin/sh", "-c"]
        )
        before = shlex.quote(f"cd\n{script}\n")
        write_script(self.folder / "shell", f'exec {shell} {before}"$SSH_ORIGINAL_COMMAND"')

    def go_through(self, port):
        settings = {
            "Host": self.destination,
            "HostName": "127.0.0.1",
            "Port": port,
            "ProxyCommand": "none",
            "User": USER,
            "IdentityFile": self.key,
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "HostKeyAlias": self.destination,
            "StrictHostKeyChecking": "yes",
            "UserKnownHostsFile": self.known_hosts,
            "GlobalKnownHostsFile": "/dev/null",
        }
        (self.folder / "ssh_config").write_text("".join(f"{name} {to}\n" for name, to in settings.items()))
