import { useSignal } from "@preact/signals";
import { goAcross, sessionPath } from "../../browser/route";
import { inReach } from "../../connection/hosts";
import { call } from "../../connection/link";
import { Refusal } from "../../connection/socket";
import { moveDraft } from "../../stores/drafts";
import { admit } from "../../stores/sessions";
import { Button } from "../Button";

/** `draft` names an ended session whose unsent message follows the conversation to its new one. */
export function Resume({ conversation, draft }: { conversation: string; draft?: string }) {
  const profileGone = useSignal(false);
  async function resume() {
    const without = profileGone.value ? { profile: "" } : {};
    const { session } = await call("conversation.resume", { conversation, ...without }).catch((error) => {
      profileGone.value ||= error instanceof Refusal && error.reason === "unknown_profile";
      throw error;
    });
    if (draft) moveDraft(draft, session.id);
    admit(session);
    goAcross(sessionPath(session.id));
  }
  return (
    <Button class="primary" disabled={!inReach(conversation)} action={resume}>
      {profileGone.value ? "Resume without its profile" : "Resume"}
    </Button>
  );
}
