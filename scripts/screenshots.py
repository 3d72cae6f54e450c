"""Retakes the pictures in docs/images from `farpane demo`: `python -m scripts.screenshots`."""

import re
from pathlib import Path

from playwright.sync_api import Locator, expect

from integration.rig.desk import Desk
from integration.rig.phone import DESKTOP, Phone, chromium
from integration.rig.server import FARPANE, Server

IMAGES = Path(__file__).parents[1] / "docs/images"


def take(phone: Phone, name: str, showing: Locator) -> None:
    expect(showing).to_be_visible()
    for scheme in "light", "dark":
        phone.page.emulate_media(color_scheme=scheme)
        expect(phone.page.locator("html")).to_have_attribute("data-theme", scheme)
        phone.page.screenshot(path=IMAGES / f"{name}-{scheme}.png", animations="disabled")


def tour(phone: Phone) -> None:
    expect(phone.page.get_by_role("heading", level=2)).to_have_text(["Needs you", "Working", "Idle"])
    expect(phone.page.get_by_role("listitem")).to_have_count(4)
    take(phone, "list", phone.row("shop").filter(has_text="git commit"))

    phone.open("shop")
    expect(phone.replies.last).to_be_visible()
    take(phone, "permission", phone.sheet.locator(".accept:enabled"))
    phone.tap("Back")

    phone.open("orders-api")
    take(phone, "conversation", phone.replies.get_by_role("table"))
    phone.tap("Back")

    phone.follow("History")
    phone.page.get_by_role("searchbox").fill("page")
    take(phone, "search", phone.page.locator(".snippet").nth(1))


def main() -> None:
    with Desk() as desk, Server(desk, command=(FARPANE, "demo")) as demo, chromium() as browser:
        demo.env["FARPANE_HOME"] = re.findall(r"FARPANE_HOME=(\S+)", demo.log())[0]
        with Phone(browser, device_scale_factor=2) as phone:
            phone.visit(demo.pair_url())
            tour(phone)
        with Phone(browser, **DESKTOP, device_scale_factor=1.5) as tablet:
            tablet.visit(demo.pair_url())
            tablet.open("orders-api")
            take(tablet, "two-panes", tablet.replies.get_by_role("table"))


if __name__ == "__main__":
    main()
