// A message that the transcript does not show yet.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { count } from "../../browser/units";
import { absent, hostOf, inReach } from "../../connection/hosts";
import { online } from "../../connection/link";
import { copy } from "../../stores/clipboard";
import { dismiss, isStuck, type Outgoing, retry, steer } from "../../stores/outbox";
import { hasEnded, liveSession } from "../../stores/sessions";
import { Button } from "../Button";
import { Sentence } from "../Notices";
import { useSettled } from "../settled";

const USUAL_TRIP_MS = 800;

const STATES: Record<Outgoing["state"], string> = {
  held: "Waiting to be sent",
  sending: "Sending…",
  queued: "Queued",
  sent: "Sent",
  delivered: "Delivered",
  unknown: "May not have arrived",
  failed: "Not delivered",
  refused: "Not sent",
};

interface Props {
  message: Outgoing;
  caption?: ComponentChildren;
  onEdit?(): void;
}

export function Bubble({ message, caption, onEdit }: Props) {
  const warned = useSignal(false);
  const slow = useSettled(message.id, USUAL_TRIP_MS);
  const ended = hasEnded(message.session);
  const stuck = isStuck(message);
  const waiting = message.state === "queued" || message.state === "held";
  const session = liveSession(message.session);
  const canSteer = message.state === "queued" && session?.controls.steers && session.status === "working";

  function tryAgain() {
    warned.value = message.state === "unknown" && !warned.value;
    return warned.value || retry(message);
  }

  // On its usual quick way it looks like the item that will replace it, so nothing flashes or moves.
  if (!slow && !stuck && !message.note && inReach(message.session)) {
    return (
      <div class="bubble">
        <Content message={message} />
      </div>
    );
  }

  return (
    <div class={`bubble ${message.state} ${stuck ? "stuck" : ""}`}>
      {caption && <p class="state">{caption}</p>}
      <Content message={message} />
      <p class="state" role="status">
        <b>{whereabouts(message)}</b>
        {message.note && <Sentence text={` · ${message.note}`} />}
      </p>
      {warned.value && (
        <p class="state" role="alert">
          If it did arrive, the agent will get it twice.
        </p>
      )}
      <div class="actions">
        {(stuck || ended) && message.text && <Button action={() => copy(message.text)}>Copy</Button>}
        {canSteer && <Button action={() => steer(message)}>Send now</Button>}
        {waiting && onEdit && !ended && <Button action={onEdit}>Edit</Button>}
        {(waiting || stuck) && (
          <Button action={() => dismiss(message)}>{stuck ? "Dismiss" : "Cancel"}</Button>
        )}
        {stuck && !ended && <Button action={tryAgain}>{warned.value ? "Retry anyway" : "Retry"}</Button>}
      </div>
    </div>
  );
}

function whereabouts({ session, state }: Outgoing): string {
  if (state !== "held" && state !== "sending") return STATES[state];
  if (!online.value) return "Waiting for a connection";
  const host = absent(hostOf(session));
  return host ? `Waiting for ${host.name}` : STATES[state];
}

function Content({ message: { text, attachments } }: { message: Outgoing }) {
  return (
    <>
      {attachments.length > 0 && <span class="chip">{count(attachments.length, "attachment")}</span>}
      {text && <div class="text">{text}</div>}
    </>
  );
}
