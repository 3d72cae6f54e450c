// Says which machine something is on, and whether that machine can be reached.
import { moment } from "../browser/time";
import { absent, hosts } from "../connection/hosts";
import { call, online } from "../connection/link";
import { tell } from "../stores/toast";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { Sentence } from "./Notices";

export const machineName = (host: string | null) => host ?? "hub";

/** In a line of text it goes first, so that no words of a machine's choosing can push it out of sight. */
export function Machine({ host }: { host: string | null }) {
  if (!host && !hosts.value.length) return null;
  return (
    <>
      <span class={host ? "machine remote" : "machine"}>
        <Icon name={host ? "machine" : "home"} />
        {machineName(host)}
      </span>{" "}
    </>
  );
}

export async function retryHosts(names: string[]): Promise<void> {
  const tried = await call("hosts.retry", {});
  const away = tried.hosts.find(({ name, state }) => names.includes(name) && state !== "online");
  if (away) tell(`${away.name} is still offline.`);
}

export function Absence({ host }: { host: string | null }) {
  const away = absent(host);
  if (!away) return null;
  const { name, state, heard, message } = away;
  return (
    <div class="absence" role="status">
      <p>
        <b>{state === "connecting" ? `Connecting to ${name}…` : `${name} is offline`}</b>
        {heard ? `Last heard ${moment(heard)}` : "Not heard from yet"}
      </p>
      {state === "offline" && (
        <Button disabled={!online.value} action={() => retryHosts([name])}>
          Try again
        </Button>
      )}
      {message && (
        <p class="reason">
          <Sentence text={message} />
        </p>
      )}
    </div>
  );
}
