import { useEffect, useMemo } from "preact/hooks";
import { historyPath, sessionPath } from "../../browser/route";
import { visible } from "../../browser/visibility";
import { Conversation, conversationOf } from "../../stores/conversation";
import { sessions } from "../../stores/sessions";
import { useAnswer } from "../answer";
import { PageHeader } from "../PageHeader";
import { Reader } from "../reading/Reader";
import { Resume } from "./Resume";

const RECHECK_MS = 3000;

export function ConversationPage({ id, around }: { id: string; around: string | null }) {
  const conversation = useMemo(
    () => (around ? new Conversation(id, around) : conversationOf(id)),
    [id, around],
  );
  const session = sessions.value?.find((each) => each.conversation === id);
  const answer = useAnswer("conversations.list", { conversation: id }, session?.id);
  const about = answer.result?.conversations[0];
  // Nothing tells when a process outside any pane has ended.
  useEffect(() => {
    const timer = about?.elsewhere && visible.value ? setInterval(answer.askAgain, RECHECK_MS) : undefined;
    return () => clearInterval(timer);
  }, [about?.elsewhere, visible.value]);

  return (
    <div class="page conversation">
      <PageHeader up={historyPath()} title={about?.title ?? "Conversation"} subtitle={about?.project} />
      <Reader conversation={conversation} />
      <footer>
        {session ? (
          <a class="primary" href={sessionPath(session.id)}>
            Open the session
          </a>
        ) : about?.elsewhere ? (
          <p class="ended" role="status">
            Following live. It is running outside a pane, so you can only read it here.
          </p>
        ) : (
          !conversation.error.value && <Resume conversation={id} />
        )}
      </footer>
    </div>
  );
}
