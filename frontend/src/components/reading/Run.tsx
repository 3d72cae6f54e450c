import { useLayoutEffect, useMemo } from "preact/hooks";
import { conversationOf } from "../../stores/conversation";
import { Button } from "../Button";
import { Callout } from "../Notices";
import { Items } from "./Items";

/** What a subagent did, inside the call that started it. */
export function Run({ id }: { id: string }) {
  const run = useMemo(() => conversationOf(id), [id]);
  useLayoutEffect(() => run.follow(), [run]);
  return (
    <>
      {run.before.value && (
        <Button class="more" action={() => run.loadOlder()}>
          Show earlier steps
        </Button>
      )}
      <Items conversation={run} />
      {run.error.value ? (
        <Callout text={run.error.value} />
      ) : (
        !run.items.value && <span class="spinner older" />
      )}
    </>
  );
}
