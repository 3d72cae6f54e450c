// One dialog's answer in flight. Nothing here closes the sheet: only the session's next state does.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { vibrate } from "../../browser/haptics";
import { hostOf, lostOnTheWay } from "../../connection/hosts";
import { addToDraft } from "../../stores/drafts";
import { tell } from "../../stores/toast";

const READING_MS = 2000;

export function useAnswering(session: string) {
  const text = useSignal("");
  const pending = useSignal<string | null>(null);
  const refusal = useSignal<string | null>(null);
  const state = useRef({ open: true, sendingText: false, refusedAt: 0 }).current;

  /** Words that the dialog did not take go to the draft when it closes. */
  const rescueText = () => !state.open && !state.sendingText && addToDraft(session, text.peek());
  /** A refusal often means that the dialog is going, and it must not go unread with it. */
  const rescueRefusal = () =>
    !state.open && Date.now() - state.refusedAt < READING_MS && refusal.value && tell(refusal.value, true);
  useLayoutEffect(
    () => () => {
      state.open = false;
      rescueText();
      rescueRefusal();
    },
    [],
  );

  /** Runs one request at a time, on behalf of the button called `name`. True if it took effect. */
  async function attempt(name: string, request: () => Promise<unknown>): Promise<boolean> {
    if (pending.value !== null) return false;
    pending.value = name;
    refusal.value = null;
    try {
      await request();
      vibrate("done");
      return true;
    } catch (error) {
      refusal.value = lostOnTheWay(error)
        ? `The link to ${hostOf(session)} broke, so it is not known whether your answer arrived. It will not be sent again.`
        : (error as Error).message;
      state.refusedAt = Date.now();
      rescueRefusal();
      return false;
    } finally {
      pending.value = null;
    }
  }

  async function attemptWithText(
    name: string,
    request: (text: string) => Promise<unknown>,
  ): Promise<boolean> {
    if (pending.value !== null) return false;
    state.sendingText = true;
    const taken = await attempt(name, () => request(text.peek()));
    state.sendingText = false;
    if (taken) text.value = "";
    rescueText();
    return taken;
  }

  return { text, pending, refusal, attempt, attemptWithText };
}
