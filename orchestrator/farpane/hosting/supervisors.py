"""Finding the system's service manager."""

import shutil

from farpane.hosting.launchd import Launchd
from farpane.hosting.programs import attempt
from farpane.hosting.service import Service, Supervisor
from farpane.hosting.systemd import SYSTEMCTL, Systemd
from farpane.refusal import Refusal


def supervisor_of(service: Service) -> Supervisor:
    instead = "run `farpane` in a tmux pane, or under a supervisor of your own."
    if shutil.which("launchctl"):
        return Launchd(service)
    if not shutil.which("systemctl"):
        raise Refusal("no_supervisor", f"This machine has neither systemd nor launchd. Instead, {instead}")
    if attempt(*SYSTEMCTL, "show", "--property=Version").returncode:
        raise Refusal(
            "no_supervisor",
            "systemd is not running for this user. Log in directly rather than through su or sudo; "
            f"on WSL, set systemd=true under [boot] in /etc/wsl.conf. Or {instead}",
        )
    return Systemd(service)
