// Items are drawn in blocks, so that a change redraws one block and the browser skips those out of sight.
import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { moment } from "../../browser/time";
import type { Conversation } from "../../stores/conversation";
import { complain } from "../../stores/toast";
import type { Item, Made } from "../../wire";
import { Rendered } from "../Rendered";
import { enliven } from "./enliven";
import { type Group, regroup } from "./grouping";

const PAUSE_MS = 30 * 60_000;

interface Props {
  conversation: Conversation;
  made?: Made[];
}

export function Items({ conversation, made }: Props) {
  const groups = useRef<Group[]>([]);
  groups.current = regroup(conversation.items.value ?? [], groups.current);
  const start = conversation.before.value ? null : 0;
  return groups.current.map(({ key, items }, index) => (
    <Block
      key={key}
      conversation={conversation}
      made={made}
      items={items}
      previous={index ? (groups.current[index - 1]?.items.at(-1)?.at ?? null) : start}
    />
  ));
}

function Block({ conversation, made, items, previous }: Props & { items: Item[]; previous: number | null }) {
  const block = useRef<HTMLDivElement>(null);
  // Once it has been laid out, the browser remembers its height and may skip it without moving anything.
  useEffect(() => {
    const element = block.current;
    element?.classList.remove("measured");
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => element?.classList.add("measured"));
    });
    return () => cancelAnimationFrame(frame);
  }, [items]);

  return useMemo(
    () => (
      <div ref={block} class="block">
        {items.map((item, index) => {
          const before = index ? items[index - 1]?.at : previous;
          const afterPause = item.at && before != null && item.at - before > PAUSE_MS;
          const media = made?.find((each) => each.item === item.id);
          return (
            <Fragment key={item.id}>
              {afterPause ? <time>{moment(item.at ?? 0)}</time> : null}
              <ItemView item={item} conversation={conversation} />
              {media && <Rendered class="item made" html={media.html} onShown={enliven} />}
            </Fragment>
          );
        })}
      </div>
    ),
    [items, previous, made],
  );
}

function ItemView({ item, conversation }: { item: Item; conversation: Conversation }) {
  const whole = useSignal<{ clipped: string; html: string } | null>(null);
  const showWhole = () =>
    conversation.wholeItem(item.id).then(({ html }) => {
      whole.value = { clipped: item.html, html };
    }, complain);

  function onShown(element: HTMLElement) {
    for (const more of element.querySelectorAll<HTMLElement>("button.more")) more.onclick = showWhole;
    return enliven(element);
  }
  const html = whole.value?.clipped === item.html ? whole.value.html : item.html;
  const found = conversation.focus.peek() === item.id ? " found" : "";
  return <Rendered class={`item ${item.kind}${found}`} html={html} onShown={onShown} />;
}
