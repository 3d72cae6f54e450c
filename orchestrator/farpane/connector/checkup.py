"""What `farpane doctor` finds about a connector that is set up or running."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec

from farpane.config import Config
from farpane.connector.handshake import Progress
from farpane.connector.projects import Project
from farpane.hosting.checkup import Finding
from farpane.hosting.probe import probe
from farpane.hosting.publishing import connector_service, is_funnelled, obstacles
from farpane.hosting.supervisors import supervisor_of
from farpane.hosting.tailscale import is_tailnet
from farpane.refusal import Refusal

_SUBJECT = "connector"


def stopped(config: Config) -> Finding:
    with suppress(Refusal):  # with no service manager, there is no service
        if supervisor_of(connector_service()).installed():
            fix = "`farpane connector serve` says why."
            return Finding("FAIL", _SUBJECT, f"Its service is installed, but it is not running. {fix}")
    if is_tailnet(config.connector_url) and is_funnelled(443, config.connector_port):
        risk = f"Funnel shows the internet whatever takes port {config.connector_port}"
        return Finding("FAIL", _SUBJECT, f"It is not running, and {risk}. Run `farpane connector stop`.")
    return Finding("note", _SUBJECT, "It is not running. `farpane connector setup` starts it.")


def address(url: str, port: int, last: Progress | None) -> Iterator[Finding]:
    try:
        probe(url, port)
    except Refusal as refusal:
        misled = f"{url} leads to the app. Forward it to port {port}."
        yield Finding("FAIL", _SUBJECT, misled if refusal.reason == "turned_away" else refusal.message)
    else:
        yield Finding("ok", _SUBJECT, f"{url}/mcp answers.")
    if url.startswith("https:"):
        yield from (Finding("note", _SUBJECT, each) for each in obstacles(url, port))
    if last and last.refused:
        yield Finding("note", _SUBJECT, f"A client's last step was {last.step}. {last.explain()}")


def folders(offered: Sequence[Project]) -> Iterator[Finding]:
    if not offered:
        yield Finding("note", _SUBJECT, "It offers no folder. `farpane connector add FOLDER` offers one.")
    for project in offered:
        if not project.path.is_dir():
            fix = f"Put it back, or run `farpane connector remove {project.name}`."
            yield Finding("FAIL", _SUBJECT, f"{project.path} is on offer, but is not there. {fix}")


def sandbox() -> Finding:
    if not find_spec("mcp"):
        return Finding("FAIL", _SUBJECT, "Its extra is missing. Install Farpane again as farpane[connector].")
    from farpane.connector.tools.shell import try_sandbox

    try:
        try_sandbox()
    except Refusal as refusal:
        return Finding("note", _SUBJECT, refusal.message)
    return Finding("ok", _SUBJECT, "Its sandbox runs commands.")
