"""The hub pushes for every machine. That nothing more was sent is shown by what arrives next."""

from integration.hosts.kit import Joined, PhoneOf
from integration.rig.desk import Desk
from integration.rig.push_service import PushService
from integration.rig.server import Server
from integration.rig.ssh import Sshd


def configured(server, config):
    (server.home / "config.toml").write_text(config)
    return server


def test_each_dialog_and_each_outage_is_pushed_once(desk):
    with (
        Sshd() as sshd,
        PushService(desk) as service,
        Desk() as far,
        configured(Server(far), "push_hold = 0") as there,
        configured(Server(desk, sshd.env | service.env), "push_offline_after = 0.5") as hub,
        PhoneOf(hub, "desk") as phone,
    ):
        joined, inbox = Joined(sshd, hub, there), service.subscribe(hub.call)
        shop, blog, api = (
            phone.session(joined.agent.launch(folder=name)) for name in ("shop", "blog", "api")
        )
        shop.pane.send("run the tests")
        notification = inbox.wait(1).payload["notification"]
        assert (notification["tag"], notification["title"].startswith("shop")) == (shop.id, True)

        joined.cut()
        notification = inbox.wait(2).payload["notification"]
        assert (notification["title"], notification["tag"]) == ("desk is unreachable", "desk:")
        blog.pane.send("run the tests")
        blog.pane.wait_status("waiting")
        hub.call("hosts.retry")  # it fails again, which is no news
        joined.mend()
        inbox.wait(3)

        api.pane.send("run the tests")
        assert inbox.wait(4).payload["app_badge"] == 3
        tags = [push.payload["notification"]["tag"] for push in inbox.pushes]
        assert tags == [shop.id, "desk:", blog.id, api.id]
