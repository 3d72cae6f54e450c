import { useSignal } from "@preact/signals";
import { call } from "../../connection/link";
import { consents } from "../../stores/consents";
import type { ConsentRequest } from "../../wire";
import { Button } from "../Button";
import { Icon } from "../Icon";
import { Panel } from "../Panel";
import { Path } from "../Path";
import { useSettled } from "../settled";
import { SETTLE_MS } from "../tapGuard";

/** The request under review is fixed by its id, so that another never takes its place under a finger. */
export function ConsentPanel({ onClose }: { onClose(): void }) {
  const requests = consents.value?.requests ?? [];
  const chosenId = useSignal(requests.length === 1 ? requests[0]?.id : undefined);
  const chosen = requests.find(({ id }) => id === chosenId.value);

  return (
    <Panel title="Use of the connector" onClose={onClose}>
      {chosen ? (
        <Review request={chosen} onDone={onClose} />
      ) : chosenId.value || !requests.length ? (
        <p class="explanation">This request has expired, or was answered elsewhere.</p>
      ) : (
        <>
          <p class="explanation">Choose the number that your consent page shows.</p>
          <div class="group apart">
            {requests.map(({ id, number, host }) => (
              <Button key={id} action={() => (chosenId.value = id)}>
                <span class="name">
                  {number}
                  <small>{host}</small>
                </span>
                <Icon name="next" />
              </Button>
            ))}
          </div>
        </>
      )}
    </Panel>
  );
}

function Review({ request, onDone }: { request: ConsentRequest; onDone(): void }) {
  const ready = useSettled(request.id, SETTLE_MS);
  const folders = consents.value?.folders ?? [];
  const answer = (approve: boolean) => call("consent.answer", { request: request.id, approve }).then(onDone);

  return (
    <>
      <p class="explanation">
        “<bdi>{request.client}</bdi>” chose that name itself. Your approval goes to <b>{request.host}</b>. It
        can then read, change and delete files, run commands, and read your agents’ replies in these folders
        and any that you add later.
      </p>
      <div class="group apart">
        {folders.map(({ name, path, network }) => (
          <div key={name}>
            <span class="name">
              {name}
              <Path path={path} />
            </span>
            <span class="value">Network {network ? "on" : "off"}</span>
          </div>
        ))}
      </div>
      <p class="consent-number">{request.number}</p>
      <p class="explanation">Approve only if you began this just now, and your page shows this number.</p>
      <Button class="primary apart" disabled={!ready} action={() => answer(true)}>
        Approve
      </Button>
      <Button class="secondary" action={() => answer(false)}>
        Deny
      </Button>
    </>
  );
}
