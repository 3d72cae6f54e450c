import { call } from "../../connection/link";
import { complain } from "../../stores/toast";
import { useAnswer } from "../answer";
import { Switch } from "../Fields";

export function Muting({ session }: { session: string }) {
  const { result, askAgain } = useAnswer("push.settings", {});
  return (
    <Switch
      label="Mute notifications"
      on={result?.muted.includes(session) ?? false}
      onChange={(muted) => call("push.mute", { session, muted }).then(askAgain, complain)}
    />
  );
}
