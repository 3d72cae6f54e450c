import { useSignal } from "@preact/signals";
import { moment } from "../../browser/time";
import { call, callAndLeave } from "../../connection/link";
import { addPasskey, canUsePasskeys } from "../../connection/passkey";
import { complain } from "../../stores/toast";
import type { ListedDevice } from "../../wire";
import { useAnswer } from "../answer";
import { Button } from "../Button";
import { Confirmation } from "../Confirmation";
import { Line, Pending, Switch } from "../Fields";
import { Icon } from "../Icon";
import { Panel } from "../Panel";

interface Props {
  device: ListedDevice;
  onChange(): Promise<void>;
}

const PAIRED = { added: "Paired", needs: "a new code from your computer" };
const KINDS = {
  browser: PAIRED,
  local: PAIRED,
  token: { added: "Token, made", needs: "a new token from your computer" },
  connector: { added: "Connector, approved", needs: "your approval" },
};

export function Devices() {
  const answer = useAnswer("devices.list", {});
  const openedId = useSignal<string | null>(null);
  const devices = answer.result?.devices ?? [];
  const opened = devices.find(({ id }) => id === openedId.value);
  const current = devices.find((device) => device.current);

  return (
    <>
      <Pending answer={answer} />
      <div class="group">
        {devices.map((device) => (
          <Button key={device.id} action={() => (openedId.value = device.id)}>
            <span class="name">
              {device.name}
              <small>
                {KINDS[device.kind].added} {moment(device.created)}
                {device.passkey && " · passkey"}
              </small>
            </span>
            {device.current && <span class="value">This one</span>}
            <Icon name="next" />
          </Button>
        ))}
      </div>
      {current && <Passkey device={current} onChange={answer.askAgain} />}
      {opened && (
        <DevicePanel device={opened} onChange={answer.askAgain} onClose={() => (openedId.value = null)} />
      )}
    </>
  );
}

function DevicePanel({ device, onChange, onClose }: Props & { onClose(): void }) {
  const name = useSignal(device.name);
  const revoking = useSignal(false);

  function rename(event: Event) {
    event.preventDefault();
    call("device.rename", { device: device.id, name: name.value.trim() })
      .then(onChange)
      .then(onClose, complain);
  }

  return revoking.value ? (
    <Confirmation
      title={`Revoke ${device.name}?`}
      verb="Revoke"
      action={() => callAndLeave("device.revoke", { device: device.id }).then(onChange)}
      onClose={onClose}
    >
      {device.current ? "This is the device you are using. It" : "It"} is locked out at once
      {device.passkey && ", and its passkey stops working"}. It takes {KINDS[device.kind].needs} to get back
      in.
    </Confirmation>
  ) : (
    <Panel title={device.name} onClose={onClose}>
      <form onSubmit={rename}>
        <div class="group apart">
          <Line label="Name" maxLength={64} value={name.value} onText={(text) => (name.value = text)} />
        </div>
        <button type="submit" class="primary apart" disabled={!name.value.trim()}>
          Rename
        </button>
      </form>
      <Button class="secondary danger apart" action={() => (revoking.value = true)}>
        Revoke…
      </Button>
    </Panel>
  );
}

function Passkey({ device, onChange }: Props) {
  if (!canUsePasskeys) return <p class="hint">Passkeys and the lock need an HTTPS address with a name.</p>;
  if (!device.passkey) {
    return (
      <>
        <div class="group apart">
          <Button class="link" action={() => addPasskey(device).then(onChange)}>
            <span class="name">Add a passkey</span>
          </Button>
        </div>
        <p class="hint">It signs this device in again without a code, and can lock the app.</p>
      </>
    );
  }
  return (
    <>
      <div class="group apart">
        <Switch
          label="Lock the app"
          on={device.lock}
          onChange={(on) => call("lock.set", { on }).catch(complain).then(onChange)}
        />
        {device.lock && (
          <Button class="link" action={() => callAndLeave("lock.now", {})}>
            <span class="name">Lock now</span>
          </Button>
        )}
        <Button class="link" action={() => call("passkey.remove", {}).then(onChange)}>
          <span class="name">Remove the passkey</span>
        </Button>
      </div>
      <p class="hint">The lock asks for your passkey after five minutes away from the app.</p>
    </>
  );
}
