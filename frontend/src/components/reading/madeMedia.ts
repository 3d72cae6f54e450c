import { useEffect, useState } from "preact/hooks";
import { inReach } from "../../connection/hosts";
import { call } from "../../connection/link";
import { type Conversation, isRunning } from "../../stores/conversation";
import type { Made } from "../../wire";

// The server searches the project for them, so a burst of calls asks once.
const LULL_MS = 300;

/** The images and videos that the conversation's turns have written into the project. */
export function useMadeMedia(conversation: Conversation | null): Made[] {
  const [made, setMade] = useState<Made[]>([]);
  const newest = conversation?.items.value?.findLast((item) => item.kind !== "user" && !isRunning(item))?.id;
  const reachable = conversation && inReach(conversation.id);

  useEffect(() => {
    if (!reachable || !newest) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      // They are an extra: a project that has gone, or is outside the roots, has none.
      const found = await call("conversation.media", { conversation: conversation.id }).catch(() => null);
      // A new array would redraw every block.
      if (wanted && found)
        setMade((was) => (JSON.stringify(was) === JSON.stringify(found.made) ? was : found.made));
    }, LULL_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [conversation, newest, reachable]);
  return made;
}
