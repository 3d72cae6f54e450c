import { goAcross, sessionPath } from "../../browser/route";
import { call, online } from "../../connection/link";
import { moveDraft } from "../../stores/drafts";
import { admit } from "../../stores/sessions";
import { Button } from "../Button";

/** `draft` names an ended session whose unsent message follows the conversation to its new one. */
export function Resume({ conversation, draft }: { conversation: string; draft?: string }) {
  async function resume() {
    const { session } = await call("conversation.resume", { conversation });
    if (draft) moveDraft(draft, session.id);
    admit(session);
    goAcross(sessionPath(session.id));
  }
  return (
    <Button class="primary" disabled={!online.value} action={resume}>
      Resume
    </Button>
  );
}
