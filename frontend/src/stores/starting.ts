// The form for a new session. It is stored as it is filled in, so no refusal or reload loses it.
import { randomId } from "../browser/random";
import { stored } from "../browser/storage";
import { call } from "../connection/link";
import type { Folder, Session, StartParams } from "../wire";
import { draftOf } from "./drafts";
import { admit } from "./sessions";

interface Plan {
  /** The machine that `folder` is on. */
  host?: string | null;
  folder?: Folder;
  launcher?: string;
  backend?: string;
  /** Null for no worktree. */
  branch: string | null;
}

export const plan = stored<Plan>("plan", { branch: null });
export const firstMessage = draftOf("new");
const attempt = stored<{ id: string; request: string } | null>("start", null);

export function change(part: Partial<Plan>): void {
  plan.value = { ...plan.peek(), ...part };
}

export async function start(choices: StartParams): Promise<Session> {
  const params = { ...choices, message: firstMessage.peek().trim() ? firstMessage.peek() : null };
  const request = JSON.stringify(params);
  // If the answer to this same request was lost, its id keeps a second agent from starting.
  const earlier = attempt.peek();
  const id = earlier?.request === request ? earlier.id : randomId();
  attempt.value = { id, request };
  const { session } = await call("session.start", { ...params, id });
  attempt.value = null;
  firstMessage.value = "";
  change({ branch: null });
  admit(session);
  return session;
}
