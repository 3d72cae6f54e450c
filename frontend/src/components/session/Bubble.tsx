// A message that the transcript does not show yet.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { online } from "../../connection/link";
import { dismiss, isStuck, type Outgoing, retry, steer } from "../../stores/outbox";
import { hasEnded, liveSession } from "../../stores/sessions";
import { tell } from "../../stores/toast";
import { Button } from "../Button";
import { Sentence } from "../Notices";
import { useSettled } from "../settled";

const USUAL_TRIP_MS = 800;

const STATES: Record<Outgoing["state"], string> = {
  held: "Waiting for a connection",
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
  caption?: string;
  onEdit?(): void;
}

export function Bubble({ message, caption, onEdit }: Props) {
  const text = useRef<HTMLDivElement>(null);
  const warned = useSignal(false);
  const slow = useSettled(message.id, USUAL_TRIP_MS);
  const state = message.state === "sending" && !online.value ? STATES.held : STATES[message.state];
  const ended = hasEnded(message.session);
  const stuck = isStuck(message);
  const waiting = message.state === "queued" || message.state === "held";
  const session = liveSession(message.session);
  const canSteer = message.state === "queued" && session?.controls.steers && session.status === "working";

  function copy() {
    // navigator.clipboard is missing on plain http.
    if (text.current) getSelection()?.selectAllChildren(text.current);
    if (document.execCommand("copy")) tell("Copied");
  }

  function tryAgain() {
    warned.value = message.state === "unknown" && !warned.value;
    return warned.value || retry(message);
  }

  // On its usual quick way it looks like the item that will replace it, so nothing flashes or moves.
  if (!slow && !stuck && !message.note && online.value) {
    return (
      <div class="bubble">
        <div class="text">{message.text}</div>
      </div>
    );
  }

  return (
    <div class={`bubble ${message.state} ${stuck ? "stuck" : ""}`}>
      {caption && <p class="state">{caption}</p>}
      <div ref={text} class="text">
        {message.text}
      </div>
      <p class="state" role="status">
        <b>{state}</b>
        {message.note && <Sentence text={` · ${message.note}`} />}
      </p>
      {warned.value && (
        <p class="state" role="alert">
          If it did arrive, the agent will get it twice.
        </p>
      )}
      <div class="actions">
        {(stuck || ended) && <Button action={copy}>Copy</Button>}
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
