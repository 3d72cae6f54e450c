"""Stale docs fail."""

import re
from pathlib import Path

import pytest

import farpane.server.methods  # noqa: F401 (importing registers them)
from farpane.server.calls import METHODS
from farpane.wire.notifications import NOTIFICATIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PROTOCOL = (ROOT / "docs/protocol.md").read_text()


@pytest.mark.parametrize("name", METHODS)
def test_every_method_is_documented_with_its_params(name):
    row = re.search(rf"(?m)^\| `{re.escape(name)}` \|([^|]*)\|", PROTOCOL)
    assert row
    assert set(re.findall(r"\w+", row[1])) == set(METHODS[name].params.__struct_fields__)


def test_every_notification_is_documented():
    assert [name for name in NOTIFICATIONS.values() if f"`{name}`" not in PROTOCOL] == []


def test_every_link_leads_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r'(?:\]\(|src="|srcset=")([^):#"]+)[)#"]', page.read_text())
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
