import { useMemo } from "preact/hooks";
import { historyPath, sessionPath } from "../../browser/route";
import { Conversation, conversationOf } from "../../stores/conversation";
import { sessions } from "../../stores/sessions";
import { useAnswer } from "../answer";
import { PageHeader } from "../PageHeader";
import { Reader } from "../reading/Reader";
import { Resume } from "./Resume";

export function ConversationPage({ id, around }: { id: string; around: string | null }) {
  const conversation = useMemo(
    () => (around ? new Conversation(id, around) : conversationOf(id)),
    [id, around],
  );
  const session = sessions.value?.find((each) => each.conversation === id);
  const occasion = `${session?.id} ${conversation.items.value?.at(-1)?.id}`;
  const about = useAnswer("conversations.list", { conversation: id }, occasion).result?.conversations[0];

  return (
    <div class="page">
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
