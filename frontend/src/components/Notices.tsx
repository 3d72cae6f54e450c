import type { ComponentChildren } from "preact";
import { moment } from "../browser/time";
import type { Trouble } from "../connection/device";
import { call, heardAt, online, trouble } from "../connection/link";
import type { Session } from "../wire";
import { Button } from "./Button";
import { Icon, type IconName } from "./Icon";

const TROUBLES: Partial<Record<Trouble, string>> = {
  offline: "You’re offline.",
  unreachable: "Can’t reach Farpane. Is it running?",
  intercepted: "A sign-in page or proxy is answering in Farpane’s place.",
  refused: "Farpane does not allow this address. Open the one it prints.",
};

export function ConnectionNotice() {
  if (online.value) return null;
  const problem = trouble.value && TROUBLES[trouble.value];
  return (
    <div class={problem ? "connection" : "connection brief"} role="status">
      <span class="spinner" />
      <p>
        <b>{problem ?? "Connecting…"}</b> {heardAt.value && `Last updated ${moment(heardAt.value)}.`}
      </p>
    </div>
  );
}

/** The server's sentences put commands in backticks. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Callout({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div class="callout" role="status">
      <Icon name="alert" />
      <p>
        <Sentence text={text} />
      </p>
      {children}
    </div>
  );
}

export function ObstacleNotice({ session: { id, obstacle } }: { session: Session }) {
  if (!obstacle) return null;
  const unblock = () => call("session.unblock", { session: id });
  return (
    <Callout text={obstacle.message}>
      {obstacle.remedy && <Button action={unblock}>{obstacle.remedy}</Button>}
    </Callout>
  );
}

export function Unread() {
  return <span class="unread" role="img" aria-label="Unread" />;
}

export function Ungated() {
  return (
    <span class="tag warning">
      <Icon name="unlocked" />
      no permission gate
    </span>
  );
}

export function Refused({ text }: { text: string | null | undefined }) {
  return text ? (
    <p class="refusal" role="alert">
      <Sentence text={text} />
    </p>
  ) : null;
}

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}
