// The conversation, then the reply being written, then the messages still on their way.
import { useEffect, useMemo } from "preact/hooks";
import { textIn } from "../../browser/markup";
import { screenPath } from "../../browser/route";
import { visible } from "../../browser/visibility";
import { call } from "../../connection/link";
import { conversationOf } from "../../stores/conversation";
import { messageRecorded, type Outgoing, outgoing } from "../../stores/outbox";
import { knownSession, presentSession } from "../../stores/sessions";
import { Turn } from "../../stores/turn";
import type { Item, Session } from "../../wire";
import { Button } from "../Button";
import { Callout, Empty, Sentence } from "../Notices";
import { Rendered } from "../Rendered";
import { Reader } from "../reading/Reader";
import { Bubble } from "./Bubble";

export function Thread({ id, onEdit }: { id: string; onEdit(message: Outgoing): void }) {
  const live = presentSession(id);
  const conversationId = knownSession(id)?.conversation;
  const conversation = useMemo(
    () => (conversationId ? conversationOf(conversationId) : null),
    [conversationId],
  );
  const turn = useMemo(() => new Turn(id), [id]);
  const working = live?.status === "working";
  const watchTurn = working && visible.value;
  function replaceStandIn({ kind, html }: Item) {
    if (kind === "assistant") turn.replyRecorded();
    if (kind === "user") messageRecorded(id, textIn(html, ".text") ?? "");
  }
  useEffect(() => (watchTurn ? turn.follow() : undefined), [watchTurn, turn]);

  const messages = outgoing.value.filter((message) => message.session === id);
  const justWritten = messages.findLast(({ state }) => state === "held" || state === "sending")?.id;

  const blank = !conversation || (conversation.items.value?.length === 0 && !conversation.before.value);
  const unused = blank && !messages.length && !working;
  const note =
    !unused && live?.dialog?.kind !== "trust" && (!conversation || live?.status === "unknown") && live?.note;

  return (
    <Reader conversation={conversation} onItem={replaceStandIn} endAfter={justWritten}>
      {live && unused && !live.dialog && <NothingToShow session={live} />}
      {note && <Callout text={note}>{live.identifiable && <Identify session={live} />}</Callout>}
      <LiveReply turn={turn} />
      {messages.map((message) => (
        <Bubble key={message.id} message={message} onEdit={() => onEdit(message)} />
      ))}
      <p class="activity">{working && <ActivityLine turn={turn} />}</p>
    </Reader>
  );
}

function NothingToShow({ session }: { session: Session }) {
  return (
    <Empty icon="chat" title={session.conversation ? "No messages yet" : "No conversation to show"}>
      <p>
        <Sentence text={session.note ?? `${session.agent_label} is running in ${session.project}.`} />
      </p>
      {session.identifiable && <Identify class="pill" session={session} />}
      <a class="pill" href={screenPath(session.id)}>
        Show the screen
      </a>
    </Empty>
  );
}

function Identify({ session, class: className }: { session: Session; class?: string }) {
  return (
    <Button class={className} action={() => call("session.identify", { session: session.id })}>
      Find the conversation
    </Button>
  );
}

function LiveReply({ turn }: { turn: Turn }) {
  return turn.reply.value ? <Rendered class="item assistant live" html={turn.reply.value} /> : null;
}

function ActivityLine({ turn }: { turn: Turn }) {
  return (
    <>
      <span class="pulse" />
      <span>{turn.line.value ?? "Working…"}</span>
    </>
  );
}
