import { goUp, LIST_PATH } from "../../browser/route";
import { call } from "../../connection/link";
import type { Session } from "../../wire";
import { Confirmation } from "../Confirmation";

export function Closing({ session, onClose }: { session: Session; onClose(): void }) {
  const close = () => call("session.close", { session: session.id }).then(() => goUp(LIST_PATH));
  return (
    <Confirmation title="Close this session?" verb="Close session" action={close} onClose={onClose}>
      This ends {session.agent_label} in {session.project}
      {session.host && ` on ${session.host}`}
      {session.status !== "idle" && ", and whatever it is in the middle of"}. The conversation stays in
      History, where you can resume it.
    </Confirmation>
  );
}
