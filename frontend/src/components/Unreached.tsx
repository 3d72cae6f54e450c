import { useEffect } from "preact/hooks";
import { visible } from "../browser/visibility";
import { absent } from "../connection/hosts";
import { Button } from "./Button";
import { retryHosts } from "./Machine";
import { Callout } from "./Notices";

const RECHECK_MS = 2000;
const names = new Intl.ListFormat("en");

interface Props {
  missing?: string[];
  things: string;
  askAgain(): Promise<void>;
}

/** Names the machines that a merged list of `things` lacks. */
export function Unreached({ missing = [], things, askAgain }: Props) {
  // One that is online was only slow, and nothing tells when it has caught up.
  const slow = !missing.every(absent);
  useEffect(() => {
    const timer = slow && visible.value ? setInterval(askAgain, RECHECK_MS) : undefined;
    return () => clearInterval(timer);
  }, [slow, visible.value, askAgain]);

  if (!missing.length) return null;
  return (
    <Callout text={`${names.format(missing)} could not be reached, so ${things} there are left out.`}>
      {missing.some(absent) && <Button action={() => retryHosts(missing)}>Try again</Button>}
    </Callout>
  );
}
