import { hosts } from "../../connection/hosts";
import { Absence, Machine } from "../Machine";

export function Machines() {
  return (
    <>
      {hosts.value.length > 0 && (
        <div class="group">
          <Online host={null} />
          {hosts.value.map(({ name, state }) =>
            state === "online" ? <Online key={name} host={name} /> : <Absence key={name} host={name} />,
          )}
        </div>
      )}
      <p class="hint">
        To list another machine’s sessions here, start Farpane on it. Then, on the one that this app is paired
        with, run <code>farpane host add NAME DESTINATION</code>, where DESTINATION is what you give to ssh.
      </p>
    </>
  );
}

function Online({ host }: { host: string | null }) {
  return (
    <p>
      <span class="name">
        <Machine host={host} />
      </span>
      <span class="value">{host ? "Online" : "Paired with this app"}</span>
    </p>
  );
}
