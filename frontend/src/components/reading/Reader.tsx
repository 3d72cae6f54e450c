// A conversation, followed live in a frame that pages as it is scrolled.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Scroller } from "../../browser/scrolling";
import { absent, hostOf, inReach } from "../../connection/hosts";
import type { Conversation } from "../../stores/conversation";
import { complain } from "../../stores/toast";
import type { Item } from "../../wire";
import { Button } from "../Button";
import { Callout } from "../Notices";
import { Items } from "./Items";
import { useMadeMedia } from "./madeMedia";

interface Props {
  conversation: Conversation | null;
  onItem?(item: Item): void;
  /** Each new value scrolls to the end. */
  endAfter?: string;
  /** What follows the items. */
  children?: ComponentChildren;
}

export function Reader({ conversation, onItem, endAfter, children }: Props) {
  useLayoutEffect(() => conversation?.follow(onItem), [conversation]);
  const made = useMadeMedia(conversation);

  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller | null>(null);
  const atEnd = useSignal(true);
  useLayoutEffect(() => {
    if (!frame.current || !content.current) return;
    scroller.current = new Scroller(frame.current, content.current, {
      isPartial: () => Boolean(conversation?.after.peek()),
      moved(position) {
        atEnd.value = position.atEnd;
        if (!conversation || !inReach(conversation.id)) return;
        if (position.nearStart) conversation.loadOlder().catch(complain);
        if (position.nearEnd) conversation.loadNewer().catch(complain);
      },
    });
    return () => scroller.current?.stop();
  }, [conversation]);

  const loaded = Boolean(conversation?.items.value);
  useLayoutEffect(() => {
    const found = content.current?.querySelector(".found");
    if (found) scroller.current?.toItem(found);
  }, [loaded]);
  // A page can be short or even empty, so one that changes no size must still lead to the next.
  const [before, after] = [conversation?.before.value, conversation?.after.value];
  useEffect(() => scroller.current?.settle(), [before, after, conversation && inReach(conversation.id)]);
  useLayoutEffect(() => {
    if (endAfter) scroller.current?.toEnd();
  }, [endAfter]);

  async function toLatest() {
    await conversation?.skipToNewest();
    scroller.current?.toEnd();
  }

  const spinner = !absent(hostOf(conversation?.id)) && <span class="spinner older" />;
  return (
    <div class="thread">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div ref={frame} class="scroll" tabIndex={0} role="log" aria-label="Conversation" aria-live="off">
        <div ref={content} class="content">
          {(before || (conversation && !loaded && !conversation.error.value)) && spinner}
          {conversation && <Items conversation={conversation} made={made} />}
          {after && spinner}
          {conversation?.error.value && <Callout text={conversation.error.value} />}
          {children}
        </div>
      </div>
      {(!atEnd.value || after) && (
        <Button class="round to-end" icon="down" label="Latest" action={toLatest} />
      )}
    </div>
  );
}
