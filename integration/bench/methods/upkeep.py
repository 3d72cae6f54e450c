"""The methods for uploads, pushes, devices and other machines."""

import base64
import io
import random
import wave
from contextlib import closing

from farpane.connector.consents import WAITING_LIMIT, Consents
from farpane.state import open_state
from integration.bench import inputs
from integration.rig.project import ProjectOnDisk
from integration.rig.server import request, result_of

CHUNK = 700_000


def _encoded(data):
    return base64.b64encode(data).decode()


def uploads(watch, **_):
    own, call = {"conversation": ProjectOnDisk(watch.desk, "inbox").id}, watch.phone.call
    watch.again("composer.settings")
    for of, chunk, count in (("of 1 kB", 1000, 1), ("of 49 MB", CHUNK, 70)):
        data = _encoded(random.randbytes(chunk))
        upload = watch.once("upload.begin", of, name="a.bin", size=chunk * count, **own)
        for number in range(count - 1):
            call("upload.append", offset=number * chunk, data=data, **upload)
        watch.again("upload.append", f"{of}, a chunk", offset=(count - 1) * chunk, data=data, **upload)
        watch.once("upload.finish", of, **upload)
    with watch.during("POST /uploads of 50 MB"):
        asked = {"params": own | {"name": "b.bin"}, "headers": watch.server.authorization}
        url, chunks = f"{watch.server.url}/uploads", iter([bytes(1_000_000)] * 50)
        watch.server.http.post(url, content=chunks, **asked).raise_for_status()
    watch.again("uploads.list", "of 3")
    for _ in range(997):
        call("upload.finish", **call("upload.begin", name="c.txt", **own))
    (project,) = watch.again("uploads.list", "of 1,000")["projects"]
    watch.once("uploads.delete", "of 1,000", ids=[each["id"] for each in project["uploads"]])
    for of, seconds in (("loading the model", 1), ("of 20 s of silence", 20)):
        refusals = ("no_speech", "dictation_missing", "voice_model")
        watch.once("dictation.transcribe", of, audio=_encoded(_silence(seconds)), refusals=refusals)


def _silence(seconds):
    with wave.open(recording := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(32_000 * seconds))
    return recording.getvalue()


def push(watch, service, **_):
    inbox = service.inbox(watch.again("push.key")["key"])
    watch.again("push.subscribe", **inbox.params())
    watch.again("push.choose", turns=False)
    watch.again("push.presence", looking=True)
    watch.again("push.settings")
    with watch.during("push.test, until the service has it"):
        test = watch.phone.client.begin("push.test")
        receipt = inbox.wait(1).payload["receipt"]
    watch.once("push.confirm", receipt=receipt)
    assert result_of(test.result())["state"] == "confirmed"
    watch.timed.add("push.test")
    watch.again("push.status")
    watch.again("push.unsubscribe")


def devices(watch, **_):
    server = watch.server
    watch.again("hosts.greet")
    watch.again("hosts.retry", "with no host")
    watch.again("audit.list", "of 100")
    inputs.audit_trail(server, 10_000)
    watch.again("audit.list", "of 100 in a full trail")
    watch.again("audit.list", "of 10,000", limit=10_000)
    headers = {"Authorization": f"Bearer {server.cli('token', 'create', 'spare').stdout.strip()}"}
    listed = watch.again("devices.list")["devices"]
    spare = next(each["id"] for each in listed if each["name"] == "spare")
    watch.again("device.rename", device=spare, name="Spare phone")
    with closing(open_state(server.home)) as state, server.connect(headers) as by:
        consents = Consents(state, server.home)
        requests = [consents.open(str(n), "id", "Chat", "localhost", "{}") for n in range(WAITING_LIMIT)]
        watch.again("consents.watch", f"of {WAITING_LIMIT}")
        watch.once("consent.answer", request=requests[0].id, approve=False)
        passkey = "INSERT INTO passkeys (device, id, public_key, uses, origin) VALUES (?, 'key', x'', 0, '')"
        state.execute(passkey, (spare,))
        watch.once("passkey.remove", by=by)
        state.execute(passkey, (spare,))
        watch.once("lock.set", by=by, on=True)
    with watch.during("lock.now, by POST"):
        result_of(server.http.post(f"{server.url}/rpc", json=request("lock.now", {}), headers=headers).json())
    watch.timed.add("lock.now")
    watch.once("device.revoke", device=spare)
