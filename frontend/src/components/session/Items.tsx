import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { moment } from "../../browser/time";
import type { Conversation } from "../../stores/conversation";
import { complain } from "../../stores/toast";
import type { Item } from "../../wire";
import { Rendered } from "../Rendered";

const PAUSE_MS = 30 * 60_000;

export function Items({ conversation }: { conversation: Conversation }) {
  const items = conversation.items.value;
  const more = conversation.before.value !== null;
  return (
    <>
      {(more || (!items && !conversation.error.value)) && <span class="spinner older" />}
      {items?.map((item, index) => {
        const previous = index ? items[index - 1]?.at : more ? null : 0;
        const afterPause = item.at && previous != null && item.at - previous > PAUSE_MS;
        return (
          <Fragment key={item.id}>
            {afterPause ? <time>{moment(item.at ?? 0)}</time> : null}
            <ItemView item={item} conversation={conversation} />
          </Fragment>
        );
      })}
    </>
  );
}

function ItemView({ item, conversation }: { item: Item; conversation: Conversation }) {
  const whole = useSignal<{ clipped: string; html: string } | null>(null);
  const showWhole = () =>
    conversation.wholeItem(item.id).then(({ html }) => {
      whole.value = { clipped: item.html, html };
    }, complain);
  const html = whole.value?.clipped === item.html ? whole.value.html : item.html;
  return <Rendered class={`item ${item.kind}`} html={html} onMore={showWhole} />;
}
