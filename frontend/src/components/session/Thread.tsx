// The conversation, then the reply being written, then the messages still on their way.
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { textIn } from "../../browser/markup";
import { screenPath } from "../../browser/route";
import { Scroller } from "../../browser/scrolling";
import { visible } from "../../browser/visibility";
import { call, online } from "../../connection/link";
import { conversationOf } from "../../stores/conversation";
import { messageRecorded, type Outgoing, outgoing } from "../../stores/outbox";
import { knownSession, liveSession } from "../../stores/sessions";
import { complain } from "../../stores/toast";
import { Turn } from "../../stores/turn";
import type { Item, Session } from "../../wire";
import { Button } from "../Button";
import { Callout, Empty } from "../Notices";
import { Rendered } from "../Rendered";
import { Bubble } from "./Bubble";
import { Items } from "./Items";

export function Thread({ id, onEdit }: { id: string; onEdit(message: Outgoing): void }) {
  const live = liveSession(id);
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
  useLayoutEffect(() => conversation?.follow(replaceStandIn), [conversation, turn]);
  useEffect(() => (watchTurn ? turn.follow() : undefined), [watchTurn, turn]);

  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller | null>(null);
  const atEnd = useSignal(true);
  useLayoutEffect(() => {
    if (!frame.current || !content.current) return;
    scroller.current = new Scroller(frame.current, content.current, {
      moved(position) {
        atEnd.value = position.atEnd;
        if (position.nearStart && online.peek()) conversation?.loadOlder().catch(complain);
      },
    });
    return () => scroller.current?.stop();
  }, [conversation]);
  // A page can be short or even empty, so one that changes no size must still lead to the next.
  const before = conversation?.before.value;
  useEffect(() => scroller.current?.settle(), [before, online.value]);

  const messages = outgoing.value.filter((message) => message.session === id);
  const justWritten = messages.findLast(({ state }) => state === "held" || state === "sending")?.id;
  useLayoutEffect(() => {
    if (justWritten) scroller.current?.toEnd();
  }, [justWritten]);

  const blank = !conversation || (conversation.items.value?.length === 0 && !before);
  const unused = blank && !messages.length && !working;
  const problem =
    conversation?.error.value ?? (!unused && (!conversation || live?.status === "unknown") && live?.note);

  return (
    <div class="thread">
      <div ref={frame} class="scroll">
        <div ref={content} class="content" role="log" aria-label="Conversation" aria-live="off">
          {live && unused && !live.dialog && <NothingToShow session={live} />}
          {conversation && <Items conversation={conversation} />}
          {problem && <Callout text={problem} />}
          {live?.identifiable && !unused && <Identify session={live} />}
          <LiveReply turn={turn} />
          {messages.map((message) => (
            <Bubble key={message.id} message={message} onEdit={() => onEdit(message)} />
          ))}
          <p class="activity">{working && <ActivityLine turn={turn} />}</p>
        </div>
      </div>
      {!atEnd.value && (
        <Button class="round to-end" icon="down" label="Latest" action={() => scroller.current?.toEnd()} />
      )}
    </div>
  );
}

function NothingToShow({ session }: { session: Session }) {
  return (
    <Empty icon="chat" title={session.conversation ? "No messages yet" : "No conversation to show"}>
      <p>{session.note ?? `${session.agent_label} is running in ${session.project}.`}</p>
      {session.identifiable && <Identify session={session} />}
      <a class="pill" href={screenPath(session.id)}>
        Show the screen
      </a>
    </Empty>
  );
}

function Identify({ session }: { session: Session }) {
  return (
    <Button class="pill identify" action={() => call("session.identify", { session: session.id })}>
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
